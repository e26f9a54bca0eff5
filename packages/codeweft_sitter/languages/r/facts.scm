; Functions and variables

(function_definition parameters: (_) @parameters body: (_) @body) @scope.function
((call function: (identifier) @_name) @scope.block (#eq? @_name "local") (#set! needs "local("))
((call function: (_) @_runner arguments: (arguments . (argument value: (string content: (_) @name))
    (argument value: (braced_expression) @body))) @scope.function
  (#match? @_runner "^(testthat::)?(test_that|it)$") (#set! unbound))
((call function: (_) @_runner arguments: (arguments . (argument value: (string content: (_) @mark.test))))
  (#match? @_runner "^(testthat::)?(test_that|it)$"))

(parameter name: (identifier) @bind.parameter default: (_)? @default)
(binary_operator lhs: [(identifier) @bind.variable (string content: (_) @bind.variable)]
  operator: ["<-" "="] rhs: (_) @value) @statement
(binary_operator lhs: (_) @value operator: "->" rhs: (identifier) @bind.variable) @statement
(binary_operator lhs: (identifier) @bind.assignment operator: "<<-" rhs: (_) @value)
((for_statement variable: (_) @bind.variable) (#set! unlisted))
(binary_operator lhs: (extract_operator lhs: (_) @object operator: "$" rhs: (identifier) @bind.member)
  operator: ["<-" "=" "<<-"] rhs: (_) @value) @statement

; Imports

((call function: (identifier) @_loader arguments: (arguments . (argument value: (string content: (_) @import.all))))
  (#any-of? @_loader "source" "sys.source") (#set! spelled "./{}") (#set! needs "source"))
((call function: (identifier) @_loader arguments: (arguments . (argument value:
    (call function: (_) @_path arguments: (arguments . (argument value: (string content: (_) @import.all)) .)))))
  (#eq? @_loader "source") (#match? @_path "(here|test_path)$") (#set! spelled "./{}"))
((call function: (identifier) @_loader
    arguments: (arguments . (argument value: [(identifier) @import.all (string content: (_) @import.all)]) .))
  (#any-of? @_loader "library" "require"))
(namespace_operator lhs: (_) @form.module)

; S3 and S4: a generic passes its calls on to its methods.

((binary_operator lhs: [(identifier) @mark.abstract (string content: (_) @mark.abstract)]
    rhs: (function_definition body: [(call function: (identifier) @_how)
                                     (braced_expression (call function: (identifier) @_how))]))
  (#eq? @_how "UseMethod") (#set! needs "UseMethod"))
((program (binary_operator lhs: [(identifier) @name (string content: (_) @name)] rhs: (function_definition) @note.method))
  (#match? @name "\\.") (#set! prefixed))

((call function: (_) @_how arguments: (arguments . (argument value: (string content: (_) @name)))) @scope.function
  (#match? @_how "^(methods::)?setGeneric$") (#set! needs "setGeneric"))
((call function: (_) @_how arguments: (arguments . (argument value: (string content: (_) @name))
    (argument value: (function_definition body: (_) @body)))) @scope.function
  (#match? @_how "^(methods::)?setMethod$") (#set! unbound) (#set! needs "setMethod"))
((call function: (_) @_how arguments: (arguments . (argument value: (string content: (_) @name)))) @note.method
  (#match? @_how "^(methods::)?setMethod$") (#set! needs "setMethod"))

; Classes: S4, reference classes and R6

((binary_operator lhs: (identifier) rhs: (call function: (_) @_how arguments: (arguments . (_) @body)) @scope.class)
  (#match? @_how "^(\\w+::)?(R6Class|setRefClass|setClass)$") (#set! needs "Class"))
((call function: (_) @_how arguments: (arguments . (argument value: (string content: (_) @name)))) @scope.class
  (#match? @_how "^(methods::)?(setRefClass|setClass)$") (#set! needs "Class"))
((call function: (_) @_how arguments: (arguments (argument name: (_) @_key
    value: [(identifier) @base.extends (namespace_operator) @base.extends (string content: (_) @base.extends)])))
  (#match? @_how "^(\\w+::)?(R6Class|setRefClass|setClass)$") (#any-of? @_key "inherit" "contains") (#set! needs "Class"))
((call function: (_) @_how arguments: (arguments (argument name: (_) @_key
    value: (call arguments: (arguments (argument name: (_) @bind.member value: (_) @value) @statement)))))
  (#match? @_how "^(\\w+::)?(R6Class|setRefClass)$") (#any-of? @_key "public" "private" "active" "methods")
  (#set! needs "Class"))
((argument name: (_) @_key value: (call arguments: (arguments (argument name: (_) @mark.private))))
  (#eq? @_key "private") (#set! needs "R6Class"))
((argument name: (_) @_key value: (call arguments: (arguments (argument name: (_) @mark.property))))
  (#eq? @_key "active") (#set! needs "R6Class"))
((identifier) @form.self (#any-of? @form.self "self" "private" ".self") (#set! needs "Class"))
((identifier) @form.super (#eq? @form.super "super") (#set! needs "R6Class"))

; Expressions

((call function: (identifier) @_how arguments: (arguments . (argument value: (string content: (_) @callee)))) @form.new
  (#eq? @_how "new") (#set! needs "new("))
((call function: (identifier) @_how arguments: (arguments . (argument value: (string content: (_) @callee)))) @form.call
  (#eq? @_how "do.call"))
((call function: (identifier) @_how arguments: (arguments . (argument value: (_) @value) .)) @form.same
  (#eq? @_how "invisible"))
((call function: (return) arguments: (arguments . (argument value: (_) @value) .)) @form.same)
(call function: (_) @callee) @form.call
(extract_operator lhs: (_) @object rhs: (identifier) @name) @form.member
(namespace_operator lhs: (_) @object rhs: (identifier) @name) @form.member
(parenthesized_expression body: (_) @value) @form.same
(braced_expression (_) @value .) @form.same
(if_statement consequence: (_) @value alternative: (_)? @value) @form.either
(binary_operator operator: ["<-" "=" "<<-"] rhs: (_) @value) @form.same

; Sites and notes

((binary_operator operator: "special" @_pipe rhs: (identifier) @site.call) (#eq? @_pipe "%>%"))
(binary_operator operator: "special" @site.call)
(argument name: (identifier) @site.none)
(identifier) @site.use

(function_definition body: (_) @note.return)
(call function: (return) arguments: (arguments . (argument value: (_) @note.return)))
(binary_operator lhs: (_) @note.write operator: ["<-" "=" "<<-"])
(comment) @note.comment
((program . (comment) @note.script) (#match? @note.script "^#!"))
