; What only JavaScript's grammar has. `common.scm` holds the rest.

; By convention, a function with a capital is called with `new`.
((function_declaration name: (_) @name body: (_) @body) @scope.function
  (#match? @name "^[A-Z]") (#set! instantiable) (#set! needs "this."))
((variable_declarator name: (identifier) @_variable
    value: (function_expression name: (_)? @name parameters: (_) @parameters body: (_) @body) @scope.function)
  (#match? @_variable "^[A-Z]") (#set! inner) (#set! instantiable) (#set! needs "this."))
(function_declaration name: (_) @name body: (_) @body) @scope.function
(generator_function_declaration name: (_) @name body: (_) @body) @scope.function
((function_expression name: (_)? @name parameters: (_) @parameters body: (_) @body) @scope.function
  (#set! inner))
((arrow_function body: (_) @body) @scope.function (#set! transparent))
(method_definition name: (_) @name body: (_) @body) @scope.function

(class_heritage (_) @base.extends)

(field_definition property: (_) @bind.member value: (_)? @value) @statement
(field_definition "static" property: (_) @mark.static)
(field_definition (decorator . (_) @value) @note.decorator)
(method_definition (decorator . (_) @value) @note.decorator)
(assignment_expression left: (member_expression object: (this) @object property: (_) @bind.member)
  right: (_) @value) @statement

(formal_parameters [(identifier) (object_pattern) (array_pattern)] @bind.parameter)
(formal_parameters (assignment_pattern left: (_) @bind.parameter right: (_) @default))
((formal_parameters (rest_pattern (_) @bind.parameter)) (#set! variadic) (#set! container "Array"))
