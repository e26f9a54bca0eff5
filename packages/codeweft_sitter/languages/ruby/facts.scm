; Classes and modules

((class name: (_) @name body: (_)? @body) @scope.class (#set! partial) (#set! closed))
((module name: (_) @name body: (_)? @body) @scope.class (#set! partial) (#set! closed) (#set! module))
((singleton_class value: (self)) @scope.block (#set! static) (#set! closed))
((singleton_class body: (_)? @body) @scope.class (#set! closed))
((assignment left: (constant) @name
    right: (call receiver: (constant) @_of method: (_) @_make block: (_)? @body)) @scope.class
  (#any-of? @_of "Class" "Struct" "Data") (#any-of? @_make "new" "define") (#set! partial))
((assignment left: (constant) right: (call receiver: (constant) @_of block: (_) @scope.none))
  (#any-of? @_of "Class" "Struct" "Data"))
((call receiver: (constant) @_of arguments: (argument_list . (_) @base)? block: (do_block "do" @body) @scope.class)
  (#any-of? @_of "Class" "Module") (#set! needs ".new"))

(superclass (_) @base.extends)
((assignment left: (constant)
    right: (call receiver: (constant) @_of method: (_) @_make arguments: (argument_list . (_) @base.extends)))
  (#eq? @_of "Class") (#eq? @_make "new") (#set! needs "Class.new"))
((singleton_class value: (self) body: (body_statement (call !receiver method: (_) @_how arguments: (argument_list (_) @base.implements))))
  (#any-of? @_how "include" "prepend") (#set! side "type"))
((call !receiver method: (_) @_how arguments: (argument_list [(constant) (scope_resolution)] @base.implements))
  (#eq? @_how "include"))
((call !receiver method: (_) @_how arguments: (argument_list [(constant) (scope_resolution)] @base.implements))
  (#eq? @_how "prepend") (#set! side "ahead"))
((class body: (body_statement (call !receiver method: (_) @_how arguments: (argument_list (_) @base.implements))))
  (#eq? @_how "extend") (#set! side "type"))
((module body: (body_statement (call !receiver method: (_) @_how arguments: (argument_list (_) @base.implements))))
  (#eq? @_how "extend") (#set! side "type"))
; `module_function` comes to the same as `extend self`, for every call that does not raise.
((identifier) @base.underlying (#eq? @base.underlying "module_function") (#set! side "type"))
((identifier) @form.self (#eq? @form.self "module_function"))
((identifier) @site.none (#eq? @site.none "module_function"))
; What a module gives to the classes that include it
((singleton_method name: (_) @_hook
    body: (body_statement (call receiver: (identifier) method: (_) @_how arguments: (argument_list (_) @base.underlying))))
  (#eq? @_hook "included") (#eq? @_how "extend") (#set! side "heirs"))
((module name: (_) @_name) @base.underlying (#eq? @_name "ClassMethods") (#set! side "heirs"))
((call !receiver method: (_) @_how block: (_) @base.underlying) (#eq? @_how "class_methods")
  (#set! side "heirs"))
((call !receiver method: (_) @_how block: (do_block "do" @body) @scope.class) (#eq? @_how "class_methods"))

; Methods

((method name: (_) @name body: (_) @body) @scope.function (#set! closed))
((method name: (_) @name "end" @body) @scope.function (#set! closed))
((singleton_method object: [(self) (constant)] name: (_) @name body: (_) @body) @scope.function
  (#set! closed) (#set! static))
((singleton_method object: [(self) (constant)] name: (_) @name "end" @body) @scope.function
  (#set! closed) (#set! static))
((singleton_method name: (_) @name body: (_) @body) @scope.function (#set! closed) (#set! unbound))
((call !receiver method: (_) @_how arguments: (argument_list . (simple_symbol) @name) block: (_) @body) @scope.function
  (#eq? @_how "define_method"))
((call !receiver method: (_) @_how arguments: (argument_list . (simple_symbol) @name . (lambda) @body)) @scope.function
  (#eq? @_how "scope") (#set! static) (#set! needs "scope :"))
((call !receiver method: (_) @_how arguments: (argument_list . (simple_symbol) @note.return . (lambda)))
  (#eq? @_how "scope") (#set! needs "scope :"))
((call !receiver method: (_) @_how arguments: (argument_list . (simple_symbol) @form.self . (lambda)))
  (#eq? @_how "scope") (#set! needs "scope :"))

; An association gives the model that it names. Many rows answer as their class does.
((call !receiver method: (_) @_how arguments: (argument_list . (simple_symbol) @bind.member @statement
    (pair key: (_) @_key value: (string . (string_content) @returns .))))
  (#any-of? @_how "belongs_to" "has_one") (#eq? @_key "class_name")
  (#set! spelled "{}") (#set! typed))
((call !receiver method: (_) @_how arguments: (argument_list . (simple_symbol) @bind.member @statement
    (pair key: (_) @_key value: (string . (string_content) @returns .))))
  (#match? @_how "^has_\\w*many$") (#eq? @_key "class_name") (#set! spelled "{}"))
((call !receiver method: (_) @_how arguments: (argument_list . (simple_symbol) @bind.member @returns @statement) @_all)
  (#any-of? @_how "belongs_to" "has_one") (#not-match? @_all "class_name|polymorphic|source")
  (#set! spelled "{}") (#set! typed))
((call !receiver method: (_) @_how arguments: (argument_list . (simple_symbol) @bind.member @returns @statement))
  (#any-of? @_how "belongs_to" "has_one" "has_many" "has_and_belongs_to_many") (#set! spelled "{}"))
((pair key: (_) @_key value: (string . (string_content) @form.path .))
  (#eq? @_key "class_name") (#set! wants "value"))
((call !receiver method: (_) @_how arguments: (argument_list . (simple_symbol) @form.path) @_all)
  (#any-of? @_how "belongs_to" "has_one") (#not-match? @_all "class_name|polymorphic|source")
  (#set! spelled "{Pascal}") (#set! wants "value"))
((call !receiver method: (_) @_how arguments: (argument_list . (simple_symbol) @form.path) @_all)
  (#match? @_how "^has_\\w*many$") (#not-match? @_all "class_name|source")
  (#set! spelled "{Singular}") (#set! wants "value") (#set! needs "_many"))
((call !receiver method: (_) @_how arguments: (argument_list (simple_symbol) @form.opaque))
  (#match? @_how "^(belongs_to|has_one|has_\\w*many|delegate)$"))
((call !receiver method: (_) @_how arguments: (argument_list (simple_symbol) @bind.member @returns @statement))
  (#any-of? @_how "attr" "attr_reader" "delegate") (#set! spelled "{}"))
((call !receiver method: (_) @_how arguments: (argument_list (simple_symbol) @bind.member @returns @statement))
  (#eq? @_how "attr_writer") (#set! spelled "{}="))
((call !receiver method: (_) @_how arguments: (argument_list (simple_symbol) @bind.member @returns @statement))
  (#eq? @_how "attr_accessor") (#set! spelled "{} {}="))
((call !receiver method: (_) @_how arguments: (argument_list (simple_symbol) @form.member @name))
  (#any-of? @_how "attr" "attr_reader" "attr_accessor") (#set! own) (#set! spelled "@{}") (#set! needs "attr"))
((assignment left: (constant)
    right: (call receiver: (constant) @_of arguments: (argument_list (simple_symbol) @bind.member @returns @statement)))
  (#eq? @_of "Struct") (#set! spelled "{} {}="))
((assignment left: (constant)
    right: (call receiver: (constant) @_of arguments: (argument_list (simple_symbol) @bind.member @returns @statement)))
  (#eq? @_of "Data") (#set! spelled "{}") (#set! needs "Data.define"))

; An alias is a method that calls the original.
((alias name: (_) @bind.member alias: (_) @returns) @statement (#set! spelled "{}"))
((alias alias: (_) @form.member @name) (#set! own "declared"))
(alias alias: (_) @site.bare)
((call !receiver method: (_) @_how arguments: (argument_list . (simple_symbol) @bind.member . (simple_symbol) @returns)) @statement
  (#eq? @_how "alias_method") (#set! spelled "{}"))
((call !receiver method: (_) @_how arguments: (argument_list . (_) . (simple_symbol) @form.member @name))
  (#eq? @_how "alias_method") (#set! own "declared"))
((call !receiver method: (_) @_how arguments: (argument_list . (_) . (simple_symbol) @site.bare))
  (#eq? @_how "alias_method"))

; Visibility

((body_statement (identifier) @note.section) @within (#any-of? @note.section "private" "protected") (#set! private))
((body_statement (identifier) @note.section) @within (#eq? @note.section "public"))
(singleton_class "<<" @note.section) @within
((call !receiver method: (_) @_how arguments: (argument_list (simple_symbol) @note.section))
  (#any-of? @_how "private" "protected") (#set! named) (#set! private))
((call !receiver method: (_) @_how arguments: (argument_list (simple_symbol) @note.section))
  (#eq? @_how "public") (#set! named))
((call !receiver method: (_) @_how arguments: (argument_list [(method) (singleton_method)] @mark.private))
  (#any-of? @_how "private" "protected" "private_class_method"))
[(singleton_method) (class) (module) (assignment left: (constant))] @mark.public

; Imports

((call !receiver method: (_) @_how arguments: (argument_list . (string . (string_content) @import.module .)))
  (#eq? @_how "require_relative") (#set! spelled "./{}"))
((call !receiver method: (_) @_how arguments: (argument_list (string . (string_content) @import.module .) .))
  (#any-of? @_how "require" "autoload"))

; Variables

(method_parameters (identifier) @bind.parameter)
(lambda_parameters (identifier) @bind.parameter)
(block_parameters [(identifier) (destructured_parameter)] @bind.parameter)
(optional_parameter name: (_) @bind.parameter value: (_) @default)
(keyword_parameter name: (_) @bind.parameter value: (_)? @default)
((splat_parameter name: (_) @bind.parameter) (#set! variadic))
((hash_splat_parameter name: (_) @bind.parameter) (#set! variadic))
(block_parameter name: (_) @bind.parameter)
([(forward_parameter) (splat_parameter !name) (hash_splat_parameter !name)] @bind.parameter
  (#set! unnamed) (#set! variadic))

((assignment left: [(identifier) (left_assignment_list)] @bind.variable right: (_) @value)
  (#set! lexical) (#set! unlisted))
((operator_assignment left: (identifier) @bind.variable operator: "||=" right: (_) @value)
  (#set! lexical) (#set! unlisted))
((rescue exceptions: (exceptions . (_) @type .) variable: (exception_variable (identifier) @bind.variable))
  (#set! lexical) (#set! unlisted))
((as_pattern value: [(constant) (scope_resolution)] @type name: (_) @bind.variable) (#set! lexical) (#set! unlisted))
([(exception_variable (identifier) @bind.variable)
  (for pattern: (_) @bind.variable)
  (as_pattern name: (_) @bind.variable)
  (in_clause pattern: (identifier) @bind.variable)
  (array_pattern (identifier) @bind.variable)
  (find_pattern (identifier) @bind.variable)
  (keyword_pattern value: (identifier) @bind.variable)
  (keyword_pattern key: (hash_key_symbol) @bind.variable !value)] (#set! lexical) (#set! unlisted))

(assignment left: (constant) @bind.member right: (_) @value) @statement
(operator_assignment left: (constant) @bind.member right: (_) @value) @statement
((assignment left: (global_variable) @bind.variable right: (_) @value) @statement (#set! file_scoped))
((assignment left: [(instance_variable) (class_variable)] @bind.member right: (_) @value) @statement
  (#set! own) (#set! spelled "{}"))
((operator_assignment left: [(instance_variable) (class_variable)] @bind.member operator: "||=" right: (_) @value)
  @statement (#set! own) (#set! spelled "{}"))
((left_assignment_list (instance_variable) @bind.member) (#set! own) (#set! spelled "{}"))

; Expressions

(self) @form.self
((super) @form.super (#set! method))
([(instance_variable) (class_variable)] @form.member @name (#set! own))
((scope_resolution scope: (_) @object name: (_) @name) @form.member (#set! wants "value"))
((scope_resolution !scope name: (_) @name) @form.path (#set! absolute) (#set! wants "value"))

((call receiver: (_) @value method: (_) @_name !arguments) @form.typeof (#eq? @_name "class") (#set! needs ".class"))
((call receiver: (_) method: (_) @site.none) (#eq? @site.none "class") (#set! needs ".class"))
((call receiver: (constant) @_of method: (_) @_make block: (_) @value) @form.same
  (#eq? @_of "Class") (#eq? @_make "new") (#set! needs "Class.new"))
((assignment left: (call receiver: (_) @object method: (_) @form.member @name)) (#set! spelled "{}="))
; A job that is queued runs its `perform`.
((call receiver: [(constant) (scope_resolution)] @object method: (_) @form.member @name)
  (#match? @name "^perform_(later|now|async|in|at)$") (#set! instance) (#set! name "perform") (#set! needs ".perform_"))
(call receiver: (_) @object method: (_) @form.member @name)
((call !receiver method: (_) @callee arguments: (_)? @arguments) @form.call (#set! wants "function"))
(call method: (_) @callee arguments: (_)? @arguments) @form.call
(element_reference object: (_) @object) @form.index

; A symbol that names a method
((call receiver: (_) @object method: (_) @_how arguments: (argument_list . (simple_symbol) @form.member @name))
  (#any-of? @_how "send" "public_send" "__send__" "try" "method"))
((call !receiver method: (_) @_how arguments: (argument_list . (simple_symbol) @form.member @name))
  (#any-of? @_how "send" "public_send" "__send__" "method") (#set! own))
((call method: (_) @_how arguments: (argument_list . (simple_symbol) @site.bare))
  (#any-of? @_how "send" "public_send" "__send__" "try"))
((call !receiver method: (_) @_how arguments: (argument_list (simple_symbol) @form.member @name))
  (#match? @_how "^((before|after|around)_[a-z_]+|validate|helper_method)$") (#set! own "declared"))
(block_argument (simple_symbol) @form.member @name)
(block_argument (simple_symbol) @site.bare)

(parenthesized_statements (_) @value .) @form.same
[(then (_) @value .) (else (_) @value .)] @form.same
(begin . (_) @value .) @form.same
(assignment right: (_) @value) @form.same
(operator_assignment operator: "||=" right: (_) @value) @form.same
(binary operator: ["||" "or"]) @form.either
(binary operator: ["&&" "and"] right: (_) @value) @form.same
(conditional consequence: (_) @value alternative: (_) @value) @form.either
[(if consequence: (_) @value alternative: (_)? @value)
 (elsif consequence: (_) @value alternative: (_)? @value)
 (unless consequence: (_) @value alternative: (_)? @value)] @form.either
[(if_modifier body: (_) @value) (unless_modifier body: (_) @value)] @form.same
(return) @form.null
[(left_assignment_list) (right_assignment_list) (destructured_left_assignment) (destructured_parameter)] @form.tuple
(rest_assignment (_) @value) @form.rest

; Sites and notes

(_variable/identifier) @site.bare
(super) @site.bare
((constant) @site.use (#set! wants "value"))
((global_variable) @site.use (#set! wants "value"))

(return (argument_list . (_) @note.return .))
(method body: (body_statement (_) @note.return .))
(singleton_method body: (body_statement (_) @note.return .))
(method "=" body: (_) @note.return)
(singleton_method "=" body: (_) @note.return)
(assignment left: [(instance_variable) (class_variable)] @note.write)
(operator_assignment left: [(instance_variable) (class_variable)] @note.write)
(when pattern: (pattern [(constant) (scope_resolution)] @note.case))
(in_clause pattern: [(constant) (scope_resolution)] @note.case)
(comment) @note.comment
((program . (comment) @note.script) (#match? @note.script "^#!"))
((binary (global_variable) @note.script) (#any-of? @note.script "$0" "$PROGRAM_NAME") (#set! needs "__FILE__"))

; Blocks. One that a class hands to a macro, or that is given to `instance_eval`, has another `self`.

((call method: (_) @_how arguments: (argument_list . (simple_symbol)) block: (_) @scope.block) (#eq? @_how "define_method"))
((call method: (_) @_how block: (_) @scope.function)
  (#match? @_how "^((instance|class|module)_(eval|exec)|define_(singleton_)?method|refine)$"))
((call !receiver method: (_) @_how block: (_) @scope.block) (#any-of? @_how "lambda" "proc" "loop"))
; If it defines methods, they are the class's.
(class body: (body_statement (call !receiver block: (do_block (body_statement (method))) @scope.none)))
(module body: (body_statement (call !receiver block: (do_block (body_statement (method))) @scope.none)))
((class body: (body_statement (call !receiver method: (_) @_how block: (_) @scope.function)))
  (#match? @_how "^(get|post|put|patch|delete|error|not_found|validate|rescue_from|(before|after|around)_\w+)$")
  (#set! transparent) (#set! instance))
(class body: (body_statement (call !receiver block: (_) @scope.function)))
(module body: (body_statement (call !receiver block: (_) @scope.function)))
((lambda body: (_) @body) @scope.function (#set! transparent))
(call block: (_) @scope.block)
(assignment left: [(call) (element_reference)] @note.assigned right: (_) @value)
((keyword_parameter name: (_) @note.parameter) (#set! kind "keyword"))
((hash_splat_parameter name: (_) @note.parameter) (#set! kind "keywords"))
((block_parameter name: (_) @note.parameter) (#set! kind "block"))
