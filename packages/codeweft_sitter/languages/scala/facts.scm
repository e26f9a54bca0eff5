; Types and objects

[(package_clause name: (_) @name body: (_) @body) (package_object name: (_) @name body: (_) @body)] @scope.namespace
(class_definition name: (_) @name body: (_)? @body) @scope.class
(trait_definition name: (_) @name body: (_)? @body) @scope.interface
(enum_definition name: (_) @name body: (_) @body) @scope.enum
(enum_definition name: (_) @base body: (_ (enum_case_definitions (full_enum_case name: (_) @name) @scope.class)))
((object_definition name: (_) @name body: (_)? @body) @scope.class (#set! single) (#set! module))
((given_definition name: (_) @name body: (with_template_body) @body) @scope.class (#set! single) (#set! module))
(given_definition return_type: (_) @base body: (with_template_body) @scope.object)
(instance_expression . (_) @base (template_body) @scope.object)
(type_definition name: (_) @name [(upper_bound type: (_) @value) ("=" . (_) @value)]?) @scope.alias

(extends_clause [(type_identifier) (stable_type_identifier) (generic_type)] @base.extends)
(extends_clause (compound_type [(type_identifier) (stable_type_identifier) (generic_type)] @base.extends))
(given_definition name: (_) return_type: (_) @base.extends body: (with_template_body))
(self_type (_) . [(type_identifier) @base.underlying (stable_type_identifier) @base.underlying
  (generic_type) @base.underlying (infix_type) @base.underlying (compound_type (_) @base.underlying)])
(type_parameters name: (identifier) @bind.generic . (upper_bound type: (_) @type))
(type_parameters name: (identifier) @bind.generic)
[(covariant_type_parameter name: (identifier) @bind.generic (upper_bound type: (_) @type)?)
 (contravariant_type_parameter name: (identifier) @bind.generic (upper_bound type: (_) @type)?)]

; Functions

((function_definition name: (_) @name body: (_) @body) @scope.function (#eq? @name "this") (#set! name "<init>"))
(((identifier) . (type_parameters)? . (annotation)? . (access_modifier)? . (class_parameters) @scope.function)
  (#set! name "<init>") (#set! label "constructor"))
((class_definition (modifiers "implicit") (class_parameters . (class_parameter type: (_) @object))
  body: (_ (function_definition name: (_) @name return_type: (_)? @returns body: (_) @body) @scope.function))
  (#set! also) (#set! transparent) (#set! needs "implicit"))
((extension_definition (parameters . (parameter type: (_) @object))
  (function_definition name: (_) @name return_type: (_)? @returns body: (_) @body) @scope.function)
  (#set! also) (#set! transparent) (#set! needs "extension"))
(function_definition name: (_) @name return_type: (_)? @returns body: (_)? @body) @scope.function
(function_declaration name: (_) @name return_type: (_)? @returns) @scope.function
([(lambda_expression) (colon_argument "=>")] @scope.function (#set! transparent))
([(call_expression (case_block) @scope.function) (infix_expression (case_block) @scope.function)] (#set! transparent))
((function_type return_type: (_) @returns) @scope.function (#set! transparent))
((arguments [(field_expression) (call_expression) (infix_expression) (prefix_expression)] @scope.function)
  (#match? @scope.function "^!?_[. ]") (#set! transparent) (#set! concise))
[(block) (indented_block) (case_clause) (for_expression) (extension_definition)] @scope.block

((_ (modifiers (access_modifier "private"))) @mark.private)
((_ (modifiers (access_modifier) @_level)) @mark.local (#eq? @_level "private"))
((function_definition (modifiers (access_modifier) @_level) name: (_) @mark.final) (#eq? @_level "private"))
((object_definition body: (_ (function_definition name: (_) @mark.entry))) (#eq? @mark.entry "main"))
((function_definition (annotation name: (_) @_by) name: (_) @mark.entry) (#eq? @_by "main") (#set! needs "@main"))
((object_definition name: (_) @mark.entry (extends_clause (type_identifier) @_base)) (#match? @_base "^(IO|ZIO)?App") (#set! needs "App"))
((function_definition (annotation name: (_) @_by) name: (_) @mark.test) (#match? @_by "Test$") (#set! needs "Test"))

; Imports. The grammar leaves a path flat, so each name is a member of the one before it.

((package_clause name: (_) @note.package !body) (#set! chained))
((package_clause name: (_) @import.open !body) . (package_clause))
((package_clause name: (_) @form.path !body) . (package_clause) (#set! absolute))
(import_declaration (identifier) @import.open . [(namespace_wildcard) (namespace_selectors (namespace_wildcard))])
(import_declaration "." . (identifier) @import.path . ",")
(import_declaration "." . (identifier) @import.path .)
(import_declaration (namespace_selectors [(identifier) (operator_identifier)] @import.path))
[(arrow_renamed_identifier name: (_) @import.path alias: (identifier) @alias)
 (as_renamed_identifier name: (_) @import.path alias: (identifier) @alias)]
(import_declaration (identifier) @object . "." . [
  (identifier) @name @form.member
  (as_renamed_identifier name: (_) @name @form.member)
  (namespace_selectors [(identifier) @name @form.member (operator_identifier) @name @form.member (_ name: (_) @name @form.member)])])

; Fields and parameters. No call has to fill a list that is `implicit` or `using`.

(class_parameter ["val" "var"] name: (_) @mark.field)
((class_definition (modifiers "abstract") name: (_) @mark.abstract) (#set! needs "abstract"))
(class_definition "case" (class_parameters (class_parameter name: (_) @mark.field)))
(full_enum_case (class_parameters (class_parameter name: (_) @mark.field)))
((class_parameters) . (class_parameters (class_parameter ["val" "var"] name: (_) @bind.member type: (_) @type) @statement))
((class_parameters) . (class_parameters (class_parameter name: (_) @bind.variable type: (_) @type)) (#set! inner) (#set! unlisted))
((class_parameters ["implicit" "using"] (class_parameter name: (_) @bind.variable type: (_) @type)))
((class_parameter name: (_) @bind.parameter type: (repeated_parameter_type type: (_) @type)) @statement
  (#set! variadic) (#set! container "Seq"))
(class_parameter name: (_) @bind.parameter type: (_) @type default_value: (_)? @default) @statement
((class_definition (class_parameters (class_parameter . name: (_) @name type: (_) @type) @bind.variable)) @home
  (#set! hoisted) (#set! inner) (#set! unlisted))
((class_definition "case" @bind.member @value) (#set! name "copy") (#set! unlisted))
(class_definition "case" @form.signature name: (_) @returns)
(simple_enum_case name: (_) @bind.member) @statement
((self_type . (identifier) @name) @bind.variable @value (#set! inner) (#set! unlisted))
(self_type) @form.self

(extension_definition (parameters (parameter name: (_) @bind.variable type: (_) @type)))
(parameters ["implicit" "using"] (parameter name: (_) @bind.variable type: (_) @type))
((parameters (parameter name: (_) @bind.parameter type: (repeated_parameter_type type: (_) @type))) @list
  (#set! variadic) (#set! container "Seq"))
(parameters (parameter name: (_) @bind.parameter type: (_) @type default_value: (_)? @default)) @list
((parameter_types (_) @bind.parameter @type) (#set! unnamed))
(binding name: (_) @bind.parameter type: (_)? @type)
((binding) @bind.parameter (#match? @bind.parameter "^_") (#set! unnamed))
(lambda_expression parameters: (identifier) @bind.parameter)
((lambda_expression parameters: (wildcard) @bind.parameter) (#set! unnamed))
(colon_argument lambda_start: (identifier) @bind.parameter)
((arguments [(field_expression) (call_expression) (infix_expression) (prefix_expression)] @bind.parameter)
  (#match? @bind.parameter "^!?_[. ]") (#set! name "_") (#set! hoisted))
([(call_expression (case_block "{" @bind.parameter)) (infix_expression (case_block "{" @bind.parameter))]
  (#set! hoisted))

; Variables and patterns

[(val_definition pattern: (_) @bind.variable type: (_)? @type value: (_) @value)
 (var_definition pattern: (_) @bind.variable type: (_)? @type value: (_) @value)
 (val_declaration name: (_) @bind.variable type: (_) @type)
 (var_declaration name: (_) @bind.variable type: (_) @type)] @statement
[(val_definition pattern: (identifiers (_) @bind.variable) type: (_)? @type value: (_) @value)
 (var_definition pattern: (identifiers (_) @bind.variable) type: (_)? @type value: (_) @value)] @statement
(given_definition name: (_) @bind.variable return_type: (_) @type) @statement
((enumerator . (_) @bind.variable . "<-" . (_) @value) (#set! via "__item"))
(enumerator . (_) @bind.variable . "=" . (_) @value)
(typed_pattern pattern: (identifier) @bind.variable type: (_) @type)
(capture_pattern name: (identifier) @bind.variable pattern: (case_class_pattern type: (_) @type))
((case_clause pattern: (identifier) @site.use) (#match? @site.use "^[A-Z`]") (#set! wants "result"))
(match_expression value: (_) @value body: (_ (case_clause pattern: (_) @bind.variable (#not-match? @bind.variable "^[A-Z`][\\w`]*$"))))
(case_block "{" @value (case_clause pattern: (_) @bind.variable (#not-match? @bind.variable "^[A-Z`][\\w`]*$")))
(capture_pattern name: (identifier) @bind.variable)
(infix_pattern [left: (identifier) @bind.variable right: (identifier) @bind.variable] (#match? @bind.variable "^[a-z]"))

((case_class_pattern type: (_) @name) @form.variant (#any-of? @name "Some" "Left" "Right" "Success"))
(case_class_pattern type: (_) @type) @form.unpacked
([(case_class_pattern (identifier) @form.opaque) (tuple_pattern (identifier) @form.opaque)] (#match? @form.opaque "^[A-Z`]"))
[(case_class_pattern (wildcard) @form.opaque) (tuple_pattern (wildcard) @form.opaque) (case_clause pattern: (wildcard) @form.opaque)
 (enumerator . (wildcard) @form.opaque) (val_definition pattern: (wildcard) @form.opaque) (type_arguments (wildcard) @form.opaque)]
(capture_pattern pattern: (_) @value) @form.same
((tuple_pattern) @form.tuple (#set! collapses))

; Expressions

((call_expression function: (identifier) @form.constructor) (#eq? @form.constructor "this"))
((identifier) @form.self (#eq? @form.self "this"))
((identifier) @form.super (#eq? @form.super "super"))
((field_expression value: (identifier) @label field: (_) @_name) @form.self (#eq? @_name "this"))
((generic_function function: (field_expression field: (_) @_name) type_arguments: (_ (_) @type)) @form.cast
  (#eq? @_name "asInstanceOf"))
((call_expression function: (_) @callee arguments: [(arguments) @arguments
  (block) @argument (case_block) @argument (colon_argument) @argument]) @form.call (#set! wants "callee"))
((generic_function function: (_) @object type_arguments: (_) @arguments) @form.index (#set! generic) (#set! types))
(instance_expression (template_body) @value) @form.same
((instance_expression . (_) @callee arguments: (_)? @arguments) @form.new (#set! wants "type"))
(extends_clause . (_) @name . (arguments) @form.super)
(extends_clause . (_) . (arguments) @callee @arguments) @form.call
(arguments (assignment_expression left: (identifier) @name right: (_) @value) @form.labelled)

((infix_expression operator: (_) @_name) @form.literal (#any-of? @_name "==" "!=" "&&" "||" "eq" "ne") (#set! name "Boolean"))
((infix_expression left: (_) @value operator: (_) @_name) @form.same (#eq? @_name "with"))
((infix_expression left: (_) @argument operator: (_) @callee) @form.call (#match? @callee ":$") (#set! wants "callee"))
((infix_expression operator: (_) @callee right: (tuple_expression) @arguments) @form.call (#match? @callee "^\\w") (#set! wants "callee"))
((infix_expression operator: (_) @callee right: (_) @argument) @form.call (#set! wants "callee"))
((infix_expression operator: (_) @name @form.member right: (_) @object) (#match? @name ":$"))
((infix_expression left: (_) @object operator: (_) @name @form.member) (#not-match? @name "^([=!]=|&&|[|][|]|eq|ne|with)$"))
((field_expression value: (_) @object field: (_) @name) @form.member (#set! wants "result"))
((postfix_expression . (_) @object . (_) @name) @form.member (#set! wants "result"))
((prefix_expression "!") @form.literal (#set! name "Boolean"))
((integer_literal) @form.literal (#match? @form.literal "[lL]$") (#set! name "Long"))
((interpolated_string_expression interpolator: (_) @_name) @form.opaque (#not-match? @_name "^(s|f|raw)$"))
(ascription_expression (repeated_parameter_type)) @form.opaque
(ascription_expression (_) @type .) @form.cast
(tuple_expression) @form.tuple
[(parenthesized_expression (_) @value) (block (_) @value .) (indented_block (_) @value .) (case_clause "=>" (_) @value .)
 (match_expression body: (_) @value) (try_expression body: (_) @value)] @form.same
(colon_argument . (indented_block) @value) @form.same
(if_expression consequence: (_) @value alternative: (_) @value) @form.either
(match_expression body: (_) @form.either)
[(throw_expression) (return_expression)] @form.null

; Types

((stable_type_identifier . (_) @object (type_identifier) @name .) @form.member (#set! type) (#set! wants "type"))
((stable_identifier . (_) @object (identifier) @name .) @form.member (#set! wants "result"))
((generic_type type: (_) @object type_arguments: (_) @arguments) @form.index (#set! generic))
((singleton_type . (_) @value) @form.typeof)
(tuple_type) @form.tuple
[(lazy_parameter_type type: (_) @value) (annotated_type . (_) @value)] @form.same
(compound_type) @form.either
((infix_type left: (_) @value operator: (_) @_by right: (_) @value) @form.either (#any-of? @_by "&" "|"))

; Sites and notes

((annotation name: (_) @site.decorator) (#set! wants "type"))
((type_identifier) @site.type (#set! wants "type"))
[(package_identifier (identifier) @site.none) (access_qualifier (_) @site.none) (import_declaration (identifier) @site.none)
 (interpolated_string_expression interpolator: (_) @site.none) (export_declaration (identifier) @site.none)]
((identifier) @site.use (#set! wants "result"))

(function_definition body: (_) @note.return)
(lambda_expression "=>" (_) @note.return .)
(colon_argument "=>" (_) @note.return .)
(call_expression (case_block (case_clause) @note.return))
(assignment_expression left: (_) @note.write)
((infix_expression left: (_) @note.write operator: (_) @_by) (#any-of? @_by "+=" "-=" "*=" "/="))
; The compiler only warns of a missing variant, and only if the type is sealed.
(case_clause pattern: [(identifier) @note.case (stable_identifier) @note.case (_ type: (_) @note.case)
  (alternative_pattern [(identifier) (stable_identifier)] @note.case)])
[(comment) (block_comment)] @note.comment
