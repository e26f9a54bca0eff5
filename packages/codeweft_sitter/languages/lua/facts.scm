; Scopes

((function_declaration "local" name: (identifier) @name parameters: (_) @parameters . _ @body) @scope.function)
(function_declaration parameters: (_) @parameters . _ @body) @scope.function
(function_definition parameters: (_) @parameters . _ @body) @scope.function
(table_constructor) @scope.object
[(for_statement) (repeat_statement)] @scope.block
[(do_statement (block) @scope.block)
 (while_statement (block) @scope.block)
 (if_statement (block) @scope.block)
 (elseif_statement (block) @scope.block)
 (else_statement (block) @scope.block)]

((function_call name: (identifier) @_runner
    arguments: (arguments . (string content: (_) @name) (function_definition) @body)) @scope.function
  (#any-of? @_runner "it" "test") (#set! unbound))
((function_call name: (identifier) @_runner arguments: (arguments . (string content: (_) @mark.test)))
  (#any-of? @_runner "it" "test"))

; A table inherits from its metatable, and that from its `__index`.

((function_call name: (identifier) @_set arguments: (arguments . [(identifier) (table_constructor)] @object . (_) @base.underlying))
  (#eq? @_set "setmetatable"))
((field name: (identifier) @_key value: [(identifier) (dot_index_expression) (function_call)] @base.underlying)
  (#eq? @_key "__index"))
((assignment_statement
    (variable_list . (dot_index_expression table: (_) @object field: (_) @_key) .)
    (expression_list . [(identifier) (dot_index_expression) (table_constructor)] @base.underlying .))
  (#eq? @_key "__index") (#not-eq? @object @base.underlying))

; Variables and members

((parameters . (identifier) @bind.receiver) (#eq? @bind.receiver "self"))
((function_declaration name: (method_index_expression) parameters: (parameters "(" @bind.receiver))
  (#set! name "self"))
(parameters (identifier) @bind.parameter)

(function_declaration "local" name: (_) @mark.local)
(variable_declaration (variable_list (identifier) @mark.local))
(variable_declaration (assignment_statement (variable_list (identifier) @mark.local)))

((variable_declaration (assignment_statement (variable_list . (identifier) @bind.variable)
    (expression_list . [(function_call name: (identifier) @_loader)
                        (dot_index_expression table: (function_call name: (identifier) @_loader))] @value .)))
  (#eq? @_loader "require") (#set! imported) (#set! among "name") (#set! needs "require"))
((variable_declaration (assignment_statement
    (variable_list . (identifier) @bind.variable) (expression_list . (_) @value))) @statement)
((variable_declaration (assignment_statement (variable_list (identifier) @bind.variable) (expression_list) @value))
  @statement (#set! among "name"))
((variable_declaration (variable_list (identifier) @bind.variable)) (#set! empty) (#set! unlisted))
(for_generic_clause (variable_list (identifier) @bind.variable) (expression_list) @after)
(for_numeric_clause name: (_) @bind.variable)

(function_declaration "local" name: (_) @bind.variable (#set! unnamed))
((function_declaration name: (identifier) @bind.assignment) @value @statement (#set! declares) (#set! early))
(function_declaration
  name: [(dot_index_expression table: (_) @object field: (_) @bind.member)
         (method_index_expression table: (_) @object method: (_) @bind.member)]) @value @statement
((assignment_statement (variable_list . (identifier) @bind.assignment) (expression_list . (_) @value))
  @statement (#set! declares))
((assignment_statement (variable_list (identifier) @bind.assignment) (expression_list) @value)
  @statement (#set! declares) (#set! among "name"))
(assignment_statement
  (variable_list . (dot_index_expression table: (_) @object field: (_) @bind.member))
  (expression_list . (_) @value)) @statement
(field . name: (identifier) @bind.member value: (_) @value (#not-match? @statement "^\\[")) @statement
(field name: (string content: (_) @bind.member) value: (_) @value) @statement

((chunk (return_statement (expression_list . (_) @bind.export @value)) @statement)
  (#set! name "=") (#set! label "exports"))

; Expressions

((function_call name: (identifier) @_loader arguments: (arguments . (string content: (_) @specifier) .)) @form.module
  (#eq? @_loader "require"))
((function_call name: (identifier) @_loader arguments: (arguments . (string content: (_) @specifier) .)) @form.module
  (#eq? @_loader "dofile"))
; Of `setmetatable(o, self)`, all that is known is that it is like `self`.
((function_call name: (identifier) @_set arguments: (arguments . (identifier) . (identifier) @value)) @form.same
  (#eq? @_set "setmetatable") (#eq? @value "self"))
((block (function_call name: (identifier) @_set arguments: (arguments . (identifier) @bind.narrowing . (identifier) @value)) @after)
  (#eq? @_set "setmetatable") (#eq? @value "self"))
((function_call name: (identifier) @_same arguments: (arguments . (_) @value)) @form.same
  (#any-of? @_same "setmetatable" "assert"))
(function_call name: (_) @callee arguments: (_) @arguments) @form.call
(dot_index_expression table: (_) @object field: (_) @name) @form.member
(method_index_expression table: (_) @object method: (_) @name) @form.member
(bracket_index_expression table: (_) @object field: (string content: (_) @name)) @form.member
(parenthesized_expression (expression) @value) @form.same
(binary_expression "or") @form.either
(binary_expression "and" right: (_) @value) @form.same
(expression_list) @form.tuple

; Sites and notes

(variable/identifier) @site.use

(return_statement (expression_list . (_) @note.return))
(assignment_statement (variable_list (_) @note.write))
(comment) @note.comment
(hash_bang_line) @note.script
