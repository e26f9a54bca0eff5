; Scopes

(function_declaration name: (_) @name result: (_)? @returns body: (_)? @body) @scope.function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: [
    (type_identifier) @object
    (generic_type type: (_) @object)
    (pointer_type [(type_identifier) @object (generic_type type: (_) @object)])]))
  name: (_) @name result: (_)? @returns body: (_)? @body) @scope.function
(method_elem name: (_) @name result: (_)? @returns) @scope.function
(func_literal parameters: (_) @parameters result: (_)? @returns body: (_) @body) @scope.function
(function_type result: (_)? @returns) @scope.function

(type_spec name: (_) @name type: (struct_type (_) @body)) @scope.class
(type_spec name: (_) @name type: (interface_type) @body) @scope.interface
(type_spec name: (_) @name) @scope.type
(type_alias name: (_) @name type: (_) @value) @scope.alias
(type_spec type: [(struct_type) (interface_type)] @scope.none)
((struct_type) @scope.object (#set! type))
((interface_type (_)) @scope.object (#set! type))
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (expression_case) (type_case) (default_case) (communication_case)] @scope.block

(field_declaration !name type: (_) @base.extends)
(interface_type (type_elem . (_) @base.extends .))
(type_spec type: [(type_identifier) (qualified_type) (generic_type) (slice_type) (array_type)
  (map_type) (channel_type) (function_type)] @base.underlying)

((function_declaration name: (_) @mark.entry) (#eq? @mark.entry "main"))

; Imports

(import_spec name: (dot) path: (_) @import.all)
(import_spec name: (blank_identifier) path: (_) @import.module)
(import_spec name: (package_identifier) @alias path: (_) @import.whole)
(import_spec !name path: (_) @import.unnamed)

; Parameters, fields and variables

(method_declaration receiver: (parameter_list (parameter_declaration name: (_) @bind.receiver type: (_) @type)))
(method_declaration receiver: (parameter_list (parameter_declaration type: [
  (generic_type (type_arguments (type_elem (type_identifier) @bind.generic)))
  (pointer_type (generic_type (type_arguments (type_elem (type_identifier) @bind.generic))))])))
((method_declaration receiver: (parameter_list (parameter_declaration !name) @bind.receiver)) (#set! unnamed))
(_ result: (parameter_list (parameter_declaration name: (_) @bind.variable type: (_) @type)))
((_ result: (parameter_list (parameter_declaration !name) @bind.variable)) (#set! unnamed))
(parameter_declaration name: (_) @bind.parameter type: (_) @type)
((parameter_declaration !name type: (_) @type) @bind.parameter (#set! unnamed))
((variadic_parameter_declaration name: (_) @bind.parameter type: (_) @type)
  (#set! variadic) (#set! container "Slice"))
((variadic_parameter_declaration !name type: (_) @type) @bind.parameter (#set! variadic) (#set! unnamed))
(type_parameter_declaration name: (_) @bind.generic type: (_) @type)

(field_declaration name: (_) @bind.member type: (_) @type) @statement
((field_declaration !name type: [
  (type_identifier) @bind.member
  (qualified_type name: (_) @bind.member)
  (generic_type type: (type_identifier) @bind.member)] @type) (#set! unlisted))

((var_spec name: (_) @bind.variable type: (_) @type value: (_)? @value) @statement (#set! among "name"))
((var_spec name: (_) @bind.variable value: (_) @value) @statement (#set! among "name"))
((const_spec name: (identifier) @bind.variable type: (_) @type value: (_)? @value) @statement (#set! among "name"))
((const_spec name: (identifier) @bind.variable value: (_)? @value) @statement (#set! among "name"))
(short_var_declaration left: (_) @bind.variable right: (_) @value)
(receive_statement left: (_) @bind.variable ":=" right: (_) @value)
((range_clause left: (_) @bind.variable ":=" right: (_) @value) (#set! via "__range"))
(type_switch_statement alias: (_) @bind.variable value: (_) @value)
(type_switch_statement alias: (expression_list (_) @name)
  (type_case . type: (_) @type @bind.narrowing . (statement_list) @within))

; Expressions

((call_expression function: (identifier) @_name arguments: (argument_list . (_) @type)) @form.cast
  (#any-of? @_name "new" "make"))
(call_expression function: (_) @callee type_arguments: (_)? @generics arguments: (_) @arguments) @form.call
(type_conversion_expression type: (generic_type) @callee) @form.call
(type_conversion_expression type: (_) @type) @form.cast
(type_assertion_expression type: (_) @type) @form.cast
(composite_literal type: (_) @callee) @form.new
(selector_expression operand: (_) @object field: (_) @name) @form.member
(composite_literal type: [(type_identifier) (qualified_type) (generic_type)] @object
  body: (literal_value (keyed_element key: (literal_element (identifier) @name) @form.member)))
((qualified_type package: (_) @object name: (_) @name) @form.member (#set! type))
((generic_type type: (_) @object type_arguments: (_) @arguments) @form.index (#set! generic))
(index_expression operand: (_) @object) @form.index
(slice_expression operand: (_) @value) @form.same
((unary_expression operator: "<-" operand: (_) @value) @form.same (#set! via "__receive"))
(unary_expression operator: ["&" "*"] operand: (_) @value) @form.same
(parenthesized_expression (_) @value) @form.same
(parenthesized_type (_) @value) @form.same
(pointer_type (_) @value) @form.same
(type_elem . (_) @value .) @form.same
(type_constraint . (_) @value .) @form.same
(parameter_declaration type: (_) @value) @form.same
((slice_type element: (_) @type) @form.library (#set! name "Slice"))
((array_type element: (_) @type) @form.library (#set! name "Slice"))
((implicit_length_array_type element: (_) @type) @form.library (#set! name "Slice"))
((map_type key: (_) @type value: (_) @type) @form.library (#set! name "Map"))
((channel_type value: (_) @type) @form.library (#set! name "Channel"))
(range_clause left: (_) @form.tuple)
((expression_list) @form.tuple (#set! collapses))
((_ result: (parameter_list) @form.tuple) (#set! collapses) (#set! repeats "name"))

; Sites and notes

(composite_literal type: [(map_type) (slice_type) (array_type) (implicit_length_array_type)]
  body: (literal_value (keyed_element key: (literal_element (identifier) @site.use))))
(keyed_element key: (literal_element (identifier) @site.none))
(_expression/identifier) @site.use
(type_identifier) @site.type

(assignment_statement left: (expression_list (_) @note.write))
(inc_statement (_) @note.write)
(dec_statement (_) @note.write)
(keyed_element key: (literal_element (identifier) @note.write))
(expression_case value: (expression_list (_) @note.case))
(type_case type: (_) @note.case)
(var_spec type: (_) @type value: (expression_list . (_) @note.converted .))
(return_statement (expression_list) @note.converted)
(package_clause (_) @note.package)
(comment) @note.comment
(assignment_statement left: (expression_list . [(selector_expression) (index_expression)] @note.assigned .)
  right: (_) @value)

(return_statement (expression_list . (_) @note.return))
(send_statement channel: (_) @note.sent)
(unary_expression operator: "<-" operand: (_) @note.received)
(range_clause right: [(identifier) (selector_expression)] @note.received)
(call_expression function: (identifier) arguments: (argument_list . (channel_type))) @note.channel

; GORM reads a field's tag, and finds a query's model by the type of an argument.
((field_declaration name: (_) @note.tag tag: (_) @value) (#set! needs "gorm:"))
((call_expression function: (selector_expression field: (_) @_name) arguments: (_) @arguments) @note.typed
  (#match? @_name "^(AutoMigrate|Create|Delete|Find|First|Last|Model|Save|Take|Updates)") (#set! needs "gorm"))
((call_expression function: (selector_expression field: (_) @_name) arguments: (_) @arguments) @note.typed
  (#match? @_name "^(AutoMigrate|Create|Delete|Find|First|Last|Model|Save|Take|Updates)") (#set! needs ").Error"))
