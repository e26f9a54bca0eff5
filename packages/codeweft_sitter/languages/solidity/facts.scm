; Contracts and types

(contract_declaration name: (_) @name body: (_) @body) @scope.class
(library_declaration name: (_) @name body: (_) @body) @scope.class
(interface_declaration name: (_) @name body: (_) @body) @scope.interface
(struct_declaration name: (_) @name body: (_) @body) @scope.class
(enum_declaration name: (_) @name body: (_) @body) @scope.enum
((user_defined_type_definition name: (_) @name) @scope.type (#not-match? @name "^__"))
((user_defined_type_definition name: (_) @bind.generic) (#match? @bind.generic "^__") (#set! needs "type __"))
(inheritance_specifier ancestor: (_) @base.extends)
(using_directive source: (_) @object) @scope.extension
(using_directive [(type_alias) @base.underlying (using_alias (user_defined_type) @base.underlying)])

; Functions. A library's takes its first parameter before the dot, where `using` attaches it.

(function_definition name: (_) @name return_type: (_ . (parameter type: (_) @returns) .) body: (_)? @body) @scope.function
(function_definition name: (_) @name body: (_)? @body) @scope.function
(modifier_definition name: (_) @name body: (_)? @body) @scope.function
((constructor_definition "constructor" @name body: (_) @body) @scope.function (#set! name "<init>"))
(fallback_receive_definition ["receive" "fallback"] @name body: (_)? @body) @scope.function
[(event_definition name: (_) @name) (error_declaration name: (_) @name)] @scope.function
[(block_statement) (for_statement) (try_statement) (catch_clause)] @scope.block

((_ name: (_) @mark.private (visibility) @_level) (#eq? @_level "private"))
((state_variable_declaration (visibility) @_level name: (_) @mark.private) (#eq? @_level "private"))
[(event_definition name: (_) @mark.final) (error_declaration name: (_) @mark.final)]

; Imports

(import_directive import_name: (_) @import.name . alias: (_) @alias source: (_) @specifier)
(import_directive import_name: (_) @import.name source: (_) @specifier)
(import_directive source: (_) @import.whole alias: (_) @alias)
(import_directive "*" alias: (_) @alias source: (_) @import.whole)
(import_directive import_name: (_) source: (_) @import.module)
(import_directive source: (_) @import.all)

; State, parameters and variables

(state_variable_declaration type: (_) @type name: (_) @bind.member) @statement
(struct_member type: (_) @type name: (_) @bind.member) @statement
(enum_value) @bind.member @statement
((constant_variable_declaration type: (_) @type name: (_) @bind.variable) @statement (#set! hoisted))

(library_declaration body: (_ (function_definition name: (_) . (parameter type: (_) @type name: (_) @bind.receiver))))
(source_file (function_definition name: (_) . (parameter type: (_) @type name: (_) @bind.receiver)))
[(return_type_definition (parameter type: (_) @type name: (_) @bind.variable))
 (try_statement (parameter type: (_) @type name: (_) @bind.variable))
 (variable_declaration type: (_) @type name: (_) @bind.variable)]
([(return_type_definition (parameter !name) @bind.variable) (type_name (parameter !name) @bind.variable)
  (type_name (parameter name: (_) @bind.variable))] (#set! unnamed))
[(parameter type: (_) @type name: (_) @bind.parameter) (event_parameter type: (_) @type name: (_) @bind.parameter)
 (error_parameter type: (_) @type name: (_) @bind.parameter)]
([(parameter type: (_) @type !name) (event_parameter type: (_) @type !name) (error_parameter type: (_) @type !name)]
  @bind.parameter (#set! unnamed))

; Expressions

((call_expression function: (expression (new_expression name: (_) @callee)) ((call_argument) @argument ","?)*) @form.new)
((call_expression function: (_) @callee (call_argument ((call_struct_argument) @argument ","?)+)) @form.call (#set! wants "callee"))
((call_expression function: (_) @callee ((call_argument) @argument ","?)*) @form.call (#set! wants "callee"))
((emit_statement name: (_) @callee (call_argument ((call_struct_argument) @argument ","?)+)) @form.call (#set! wants "function"))
((emit_statement name: (_) @callee ((call_argument) @argument ","?)*) @form.call (#set! wants "function"))
((revert_statement error: (_) @callee (revert_arguments (call_argument) @arguments)) @form.call
  (#match? @arguments "^[{]") (#set! wants "function"))
((revert_statement error: (_) @callee (revert_arguments) @arguments) @form.call (#set! wants "function"))
((modifier_invocation . (identifier) @callee ((call_argument) @argument ","?)*) @form.call (#set! wants "callee"))
(call_struct_argument name: (_) @name value: (_) @value) @form.labelled
(member_expression object: (_) @object property: (_) @name) @form.member
(array_access base: (_) @object) @form.index
((identifier) @form.self (#eq? @form.self "this"))
((identifier) @form.super (#eq? @form.super "super"))
(type_cast_expression (primitive_type) @type) @form.cast
((payable_conversion_expression) @form.literal (#set! name "Address"))
[(expression (_) @value) (call_argument (expression) @value) (parenthesized_expression (_) @value)
 (struct_expression type: (_) @value) (update_expression argument: (_) @value)] @form.same

; The grammar reads `a + b.f()` as `(a + b).f()`, so without parentheses an operation stands for
; its last operand.
([(call_argument (expression (binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"]) @form.literal))
  (parenthesized_expression (expression (binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"]) @form.literal))]
  (#set! name "Bool"))
[(call_argument (expression (binary_expression) @form.opaque))
 (parenthesized_expression (expression (binary_expression operator: ["<<" ">>" "**"]) @form.opaque))]
[(binary_expression right: (_) @value) (unary_expression argument: (_) @value) (ternary_expression (_) @value .)] @form.same

; Types

((type_name value_type: (_) @type) @form.library (#set! name "Mapping"))
((type_name . (type_name) @type "[") @form.library (#set! name "Array"))
(type_name . [(primitive_type) (user_defined_type)] @value) @form.same
[(user_defined_type . (identifier) @value .) (type_alias . (identifier) @value .)] @form.same
([(user_defined_type (identifier) @name .) (type_alias (identifier) @name .)] @form.path (#set! type))
((any_source_type) @form.library (#set! name "Anything"))
((primitive_type) @form.library (#any-of? @form.library "uint" "uint256") (#set! name "Uint"))
((primitive_type) @form.library (#any-of? @form.library "int" "int256") (#set! name "Int"))
((primitive_type "address") @form.library (#set! name "Address"))
((primitive_type "bool") @form.library (#set! name "Bool"))
((primitive_type "string") @form.library (#set! name "Text"))
((primitive_type) @form.library (#eq? @form.library "bytes") (#set! name "Bytes"))
((primitive_type) @form.library (#eq? @form.library "bytes32") (#set! name "Bytes32"))

; Sites and notes

((primitive_type) @site.none (#set! wants "type"))
(using_alias (user_defined_type . (identifier) @site.use .))
([(user_defined_type . (identifier) @site.type .) (type_alias . (identifier) @site.type .)] (#set! wants "type"))
[(expression (identifier) @site.use) (member_expression object: (identifier) @site.use)]
[(assignment_expression left: (_) @note.write) (augmented_assignment_expression left: (_) @note.write)
 (update_expression argument: (_) @note.write) (unary_expression "delete" argument: (_) @note.write)]
[(assignment_expression left: (_ (array_access base: (_) @note.write)))
 (augmented_assignment_expression left: (_ (array_access base: (_) @note.write)))]
(comment) @note.comment
