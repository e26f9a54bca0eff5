; Types

(class_definition name: (_) @name body: (_) @body) @scope.class
(class_definition (mixin_application_class . (identifier) @name)) @scope.class
(mixin_declaration (identifier) @name (class_body) @body) @scope.class
(enum_declaration name: (_) @name body: (_) @body) @scope.enum
(extension_type_declaration name: (_) @name body: (_) @body) @scope.class
(extension_declaration name: (_) @name body: (_) @body) @scope.type
(extension_declaration !name "on" . (_) @object body: (_) @body) @scope.extension
(type_alias (type_identifier) @name . (type_parameters)? . (formal_parameter_list) @value) @scope.alias
(type_alias (type_identifier) @name . (type_parameters)? . "=" . (_) @value) @scope.alias

; A mixin comes before the superclass, and the last one first.
((mixins ["with" ","] . (type_identifier) @base.extends) (#set! first))
(superclass "extends" . (type_identifier) @base.extends)
(mixin_application . (type_identifier) @base.extends)
(mixin_declaration ["on" ","] . (type_identifier) @base.extends)
(interfaces ["implements" ","] . (type_identifier) @base.implements)
(type_parameter . (type_identifier) @bind.generic (type_bound . (_) @type)?)

; Functions. A body is the sibling after its signature.

((_ [(method_signature) (function_signature) (getter_signature) (setter_signature)] . (function_body) @note.continues))
(extension_body (method_signature "static" (_ . (_)? @returns name: (_) @name)) @scope.function)
((extension_declaration name: (_) "on" . (_) @object
  body: (_ (method_signature . (_ . (_)? @returns name: (_) @name)) @scope.function)) (#set! also) (#set! needs "extension"))
([(method_signature (constructor_signature . (_) "." (identifier) @name) (initializers)? @body)
  (declaration (constructor_signature . (_) "." (identifier) @name) [(initializers) (redirection)]? @body)
  (declaration (constant_constructor_signature "." . (identifier) @name) [(initializers) (redirection)]? @body)
  (method_signature (factory_constructor_signature "." . (identifier) @name))
  (declaration (redirecting_factory_constructor_signature "." . (identifier) @name))] @scope.function (#set! makes))
([(method_signature (constructor_signature . (identifier) @name) (initializers)? @body)
  (declaration (constructor_signature . (identifier) @name) [(initializers) (redirection)]? @body)
  (declaration (constant_constructor_signature (identifier) @name) [(initializers) (redirection)]? @body)
  (method_signature (factory_constructor_signature (identifier) @name))
  (declaration (redirecting_factory_constructor_signature (identifier) @name))] @scope.function (#set! makes) (#set! name "new"))
[(method_signature (_ . (_)? @returns name: (_) @name))
 (declaration [(function_signature . (_)? @returns name: (_) @name) (getter_signature . (_)? @returns name: (_) @name)
   (setter_signature name: (_) @name)])
 (method_signature (operator_signature . (_)? @returns "operator" . _ @name))
 (declaration (operator_signature . (_)? @returns "operator" . _ @name))] @scope.function
(program [(function_signature . (_)? @returns name: (_) @name) (getter_signature . (_)? @returns name: (_) @name)
  (setter_signature name: (_) @name)] @scope.function)
((lambda_expression parameters: (_ . (_)? @returns name: (_) @name) @scope.function) (#set! transparent))
((expression_statement . (identifier) @_runner . (selector (argument_part (arguments . (argument . (string_literal) @name .)
  . (argument . (function_expression body: (_) @body) @scope.function)))))
  (#any-of? @_runner "test" "testWidgets") (#set! unbound) (#set! transparent) (#set! needs "test"))
((function_expression body: (_) @body) @scope.function (#set! transparent))
((function_type . (_) @returns "Function") @scope.function (#set! transparent))
((function_type) @scope.function (#set! transparent))
([(formal_parameter (formal_parameter_list) @scope.function) (type_alias (formal_parameter_list) @scope.function)] (#set! transparent))
[(block) (for_statement) (for_element) (if_statement) (if_element) (try_statement) (switch_statement_case)
 (switch_expression_case)] @scope.block

[(getter_signature name: (_) @mark.property) (setter_signature name: (_) @mark.property)]
(setter_signature name: (_) @mark.setter)
(method_signature "static" (_ name: (_) @mark.static))
(declaration "static") @mark.static
[(constructor_signature "." . (identifier) @mark.static) (constant_constructor_signature "." . (identifier) @mark.static)
 (factory_constructor_signature "." . (identifier) @mark.static)]
((expression_statement . (identifier) @_runner . (selector (argument_part (arguments . (argument . (string_literal) @mark.test .)))))
  (#any-of? @_runner "test" "testWidgets") (#set! needs "test"))
[(class_definition [(abstract) (sealed)] name: (_) @mark.abstract) (mixin_declaration (identifier) @mark.abstract)]
(class_definition (interface) name: (_) @mark.interface)
((program (function_signature name: (_) @mark.entry)) (#eq? @mark.entry "main"))
(program [(class_definition) (mixin_declaration) (enum_declaration) (extension_declaration) (extension_type_declaration)
  (type_alias) (function_signature) (getter_signature) (setter_signature) (static_final_declaration_list)
  (initialized_identifier_list)] @note.export)

; Imports. A library has the names of its parts, and a part sees all that its library does.

(import_specification (configurable_uri . (uri) @import.whole) (identifier) @alias)
(import_specification (configurable_uri . (uri) @import.module) (combinator "show"))
(import_specification (configurable_uri . (uri) @specifier) . (combinator "show" (identifier) @import.name))
(import_specification (configurable_uri . (uri) @import.all) (combinator)? @hidden)
(library_export (configurable_uri . (uri) @import.module) (combinator "show"))
((library_export (configurable_uri . (uri) @specifier) (combinator "show" (identifier) @import.name)) (#set! export))
((library_export (configurable_uri . (uri) @import.all) (combinator)? @hidden) (#set! export))
(configuration_uri (uri) @import.module)
((part_directive (uri) @import.all) (#set! passed))
((part_of_directive [(uri) (dotted_identifier_list)] @import.all) (#set! host))
(library_name (dotted_identifier_list) @note.package)

; Fields, parameters and variables. A declared type is the sibling before the names.

(enum_constant name: (_) @bind.member) @statement
(representation_declaration type: (_) @type name: (_) @bind.member)
(declaration [(type_identifier) (type_arguments) (nullable_type) (function_type) (record_type)] @type
  . (_ [(initialized_identifier . (_) @bind.variable . (_)? @value) (static_final_declaration . (_) @bind.variable . (_) @value)])) @statement
(declaration (_ [(initialized_identifier . (_) @bind.variable . (_)? @value) (static_final_declaration . (_) @bind.variable . (_) @value)])) @statement
(program [(type_identifier) (type_arguments) (nullable_type) (function_type) (record_type)] @type
  . [(initialized_identifier_list (_ . (_) @bind.variable . (_)? @value)) (static_final_declaration_list (_ . (_) @bind.variable . (_) @value))])
(initialized_variable_definition [(type_identifier) (type_arguments) (nullable_type) (function_type) (record_type)] @type
  . name: (_) @bind.variable . value: (_)? @value)
(initialized_variable_definition name: (_) @bind.variable . value: (_)? @value)
[(initialized_identifier . (_) @bind.variable . (_)? @value) (static_final_declaration . (_) @bind.variable . (_) @value)]

; Every parameter is taken for optional, since no overload depends on it.
((formal_parameter [(constructor_param (identifier) @label) (super_formal_parameter (identifier) @label)] @type) @bind.parameter
  (#set! unnamed) (#set! optional))
((formal_parameter (identifier) @bind.parameter . (formal_parameter_list) @type) (#set! optional))
((formal_parameter [(type_identifier) (type_arguments) (nullable_type) (function_type) (record_type)] @type
  . (identifier) @bind.parameter) (#set! optional))
((formal_parameter (identifier) @bind.parameter) (#set! optional))
((normal_parameter_type [(typed_identifier . (_) @type) (type_identifier) @type (function_type) @type]) @bind.parameter
  (#set! unnamed) (#set! optional))

(for_loop_parts [(type_identifier) (type_arguments) (nullable_type)] @type . name: (_) @bind.variable)
((for_loop_parts [(identifier) (record_pattern) (object_pattern)] @bind.variable . "in" . (_) @value) (#set! via "__next"))
(try_statement [(type_identifier) (type_arguments)] @type . (catch_clause (catch_parameters . (identifier) @bind.variable)))
(catch_parameters (identifier) @bind.variable)
(pattern_variable_declaration [(record_pattern) (object_pattern) (list_pattern) (map_pattern)] @bind.variable . "=" . (_) @value)
(variable_pattern [(type_identifier) (type_arguments) (nullable_type)] @type . (identifier) @bind.variable)
(variable_pattern (identifier) @bind.variable)

(record_pattern ":") @form.opaque
(record_pattern) @form.tuple
(constant_pattern . (identifier) @value .) @form.same

(if_statement . (type_test_expression . (identifier) @bind.narrowing . (type_test (is_operator "!") . (_) @type)) @after
  consequence: [(return_statement) (continue_statement) (break_statement) (expression_statement (throw_expression))
    (block [(return_statement) (continue_statement) (break_statement) (expression_statement (throw_expression))] .)])
((if_statement . [(type_test_expression . (identifier) @bind.narrowing . (type_test (is_operator) @_is . (_) @type))
    (logical_and_expression (type_test_expression . (identifier) @bind.narrowing . (type_test (is_operator) @_is . (_) @type)))]
  consequence: (_) @within) (#eq? @_is "is"))
((conditional_expression . (type_test_expression . (identifier) @bind.narrowing . (type_test (is_operator) @_is . (_) @type))
  . (_) @within) (#eq? @_is "is"))
