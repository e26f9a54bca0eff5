; What only TypeScript's grammar has. `javascript/common.scm` holds the rest.

; Functions

(function_declaration name: (_) @name return_type: (_)? @returns body: (_) @body) @scope.function
(generator_function_declaration name: (_) @name return_type: (_)? @returns body: (_) @body) @scope.function
((function_expression name: (_)? @name parameters: (_) @parameters return_type: (_)? @returns body: (_) @body)
  @scope.function (#set! inner))
((arrow_function parameters: (_)? @parameters return_type: (_)? @returns body: (_) @body) @scope.function
  (#set! transparent))
(method_definition name: (_) @name return_type: (_)? @returns body: (_) @body) @scope.function
((function_signature name: (_) @name return_type: (_)? @returns) @scope.function (#set! signature))
((method_signature name: (_) @name return_type: (_)? @returns) @scope.function (#set! signature))
((abstract_method_signature name: (_) @name return_type: (_)? @returns) @scope.function (#set! signature))
((call_signature return_type: (_)? @returns) @scope.function (#set! name "__call") (#set! signature))
((construct_signature) @scope.function (#set! signature))
((index_signature type: (_) @returns) @scope.function (#set! name "__index"))
((function_type return_type: (_) @returns) @scope.function (#set! transparent))
((constructor_type type: (_) @returns) @scope.function (#set! transparent))

((required_parameter pattern: (this) @bind.receiver type: (_) @type) (#set! unnamed))
((required_parameter pattern: (rest_pattern (_) @bind.parameter)
  type: (type_annotation (array_type (_) @type))) (#set! variadic) (#set! container "Array"))
((required_parameter pattern: (rest_pattern (_) @bind.parameter)) (#set! variadic) (#set! container "Array"))
(required_parameter pattern: [(identifier) (object_pattern) (array_pattern)] @bind.parameter type: (_)? @type value: (_)? @default)
((optional_parameter pattern: (_) @bind.parameter type: (_)? @type) (#set! optional))
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @mark.field)
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @mark.field)
(type_parameter name: (_) @bind.generic constraint: (constraint (_) @type)?)
((infer_type . (type_identifier) @bind.variable) (#set! hoisted))
((mapped_type_clause name: (_) @bind.variable) (#set! hoisted))

; Types

(abstract_class_declaration name: (_) @name body: (_) @body) @scope.class
((interface_declaration name: (_) @name body: (_) @body) @scope.interface (#set! coexists))
(enum_declaration name: (_) @name body: (_) @body) @scope.enum
((type_alias_declaration name: (_) @name value: (object_type) @body) @scope.type (#set! coexists))
(type_alias_declaration value: (object_type) @scope.none)
((type_alias_declaration name: (_) @name value: (_) @value @body) @scope.alias (#set! coexists))
((object_type) @scope.object (#set! type))
((internal_module name: (_) @name body: (_) @body) @scope.namespace (#set! coexists))
((module name: (_) @name body: (_) @body) @scope.namespace (#set! coexists))
(internal_module body: (_) @scope.none)
(module body: (_) @scope.none)
(conditional_type) @scope.block

(extends_clause) @base.extends
(extends_type_clause type: (_) @base.extends)
(implements_clause (_) @base.implements)

(public_field_definition name: (_) @bind.member type: (_)? @type value: (_)? @value) @statement
(property_signature name: (string . (string_fragment) @bind.member .) type: (_)? @type) @statement
(property_signature name: [(property_identifier) (computed_property_name) (number)] @bind.member type: (_)? @type) @statement
(enum_body name: (_) @bind.member @statement)
(enum_assignment name: (_) @bind.member value: (_) @value) @statement
((variable_declaration (variable_declarator name: (_) @bind.variable type: (_) @type value: (_)? @value) @statement)
  (#set! function_scoped))
(variable_declarator name: (_) @bind.variable type: (_) @type value: (_)? @value) @statement

((abstract_class_declaration name: (_) @mark.abstract) (#set! needs "abstract"))
(property_signature name: (_) @mark.optional "?")
(property_signature name: (string (string_fragment) @mark.optional) "?")
(method_signature name: (_) @mark.optional "?")
(public_field_definition "static" name: (_) @mark.static)
(method_signature "static" name: (_) @mark.static)
(method_signature ["get" "set"] name: (_) @mark.property)
(abstract_method_signature ["get" "set"] name: (_) @mark.property)
((method_definition (accessibility_modifier) @_level name: (_) @mark.private) (#eq? @_level "private"))
((public_field_definition (accessibility_modifier) @_level name: (_) @mark.private) (#eq? @_level "private"))

(import_require_clause (identifier) @alias source: (_) @import.whole)
((export_statement "=" (_) @bind.export @value) (#set! name "="))

; Expressions

; The grammar reads `await f<T>()` as `(await f)<T>()`.
(call_expression function: (await_expression (_) @callee) type_arguments: (_) @generics
  arguments: (_) @arguments) @form.call
(call_expression function: (_) @callee type_arguments: (_) @generics arguments: (_) @arguments) @form.call
(new_expression constructor: (_) @callee type_arguments: (_) @generics arguments: (_)? @arguments) @form.new
(as_expression . (_) @value "const") @form.same
(as_expression . (_) (_) @type .) @form.cast
(satisfies_expression . (_) @value) @form.same
(non_null_expression (_) @value) @form.same

((extends_clause value: (_) @object type_arguments: (_) @arguments) @form.index (#set! generic))
(extends_clause value: (_) @value) @form.same
((generic_type name: (_) @_name type_arguments: (type_arguments . (_) @value)) @form.lookup
  (#eq? @_name "Awaited") (#set! via "__awaited?"))
((generic_type name: (_) @object type_arguments: (_) @arguments) @form.index (#set! generic))
((nested_type_identifier module: (_) @object name: (_) @name) @form.member (#set! type))
(lookup_type . (_) @value (literal_type (string . (string_fragment) @name .))) @form.lookup
(type_annotation (_) @value) @form.same
(parenthesized_type (_) @value) @form.same
(readonly_type (_) @value) @form.same
(optional_type (_) @value) @form.same
(tuple_type (required_parameter type: (_) @value) @form.same)
(literal_type (_) @value) @form.same
(type_query (_) @value) @form.typeof
(union_type) @form.either
((intersection_type) @form.either (#set! all))
(tuple_type) @form.tuple
((array_type (_) @type) @form.library (#set! name "Array"))
((predefined_type "string") @form.library (#set! name "String"))
((predefined_type ["number" "boolean" "symbol"]) @form.library (#set! name "Primitive"))
((this_type) @form.self (#set! type))

; Sites and notes

(type_identifier) @site.type
(type_query (identifier) @site.use)
(nested_type_identifier module: (identifier) @site.use)
(abstract_class_declaration (decorator . (_) @value) @note.decorator)
(class_body (decorator . (_) @value) @note.decorator)
(public_field_definition (decorator . (_) @value) @note.decorator)
