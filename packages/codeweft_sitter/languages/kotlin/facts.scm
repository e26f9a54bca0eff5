; Types

(class_declaration "interface" (type_identifier) @name (class_body)? @body) @scope.interface
(class_declaration "enum" (type_identifier) @name (enum_class_body)? @body) @scope.enum
(class_declaration (type_identifier) @name (class_body)? @body) @scope.class
((object_declaration (type_identifier) @name (class_body)? @body) @scope.class (#set! single))
((companion_object (type_identifier)? @name (class_body)? @body) @scope.class
  (#set! single) (#set! name "Companion") (#set! label "Companion"))
(object_literal (class_body) @body) @scope.object
(class_declaration (type_identifier) @base (enum_class_body (enum_entry (class_body) @scope.object)))
(type_alias (type_identifier) @name "=" (_) @value) @scope.alias

(delegation_specifier (constructor_invocation (user_type) @base.extends))
(delegation_specifier [(user_type) @base.extends (explicit_delegation . (user_type) @base.extends)])
(type_parameter (type_identifier) @bind.generic [(user_type) (nullable_type) (function_type)]? @type)
(type_constraint (type_identifier) @bind.generic (user_type) @type)

; Functions

((function_declaration receiver: (_) @object (simple_identifier) @name
  [(user_type) (nullable_type) (function_type) (parenthesized_type) (not_nullable_type)]? @returns
  (function_body)? @body) @scope.function (#set! also))
(function_declaration (simple_identifier) @name
  [(user_type) (nullable_type) (function_type) (parenthesized_type) (not_nullable_type)]? @returns
  (function_body)? @body) @scope.function
((primary_constructor "constructor"? @name) @scope.function (#set! name "<init>") (#set! label "constructor"))
((secondary_constructor "constructor" @name "{"? @body) @scope.function (#set! name "<init>"))
((anonymous_function (function_body) @body) @scope.function (#set! transparent))
; There, `this` is never that of the code around it.
((call_expression (navigation_expression (navigation_suffix (simple_identifier) @_name))
  (call_suffix (annotated_lambda (lambda_literal) @scope.function)))
  (#any-of? @_name "apply" "run") (#set! receives))
((lambda_literal) @scope.function (#set! transparent) (#set! receives))
((function_type "->" (_) @returns .) @scope.function (#set! transparent))
((getter (function_body) @scope.function) (#set! transparent))
((setter (function_body) @scope.function) (#set! transparent))
(property_declaration receiver: (_) @object) @scope.extension
((property_declaration receiver: (_) @object) . [(getter) (setter)] @scope.extension)
((property_declaration receiver: (_) @object) . (getter) . (setter) @scope.extension)
(when_expression (when_subject . (this_expression))
  (when_entry . (when_condition (type_test "is" (_) @object)) . (control_structure_body)) @scope.extension)
[(control_structure_body) (for_statement) (catch_block) (finally_block) (anonymous_initializer) (setter)] @scope.block
(try_expression (statements) @scope.block)

((_ (modifiers (visibility_modifier ["private" "internal"]))) @mark.private)
((_ (modifiers (visibility_modifier "private"))) @mark.local)
(function_declaration (modifiers (visibility_modifier "private")) (simple_identifier) @mark.final)
((source_file (function_declaration (simple_identifier) @mark.entry)) (#eq? @mark.entry "main"))
((function_declaration (modifiers (annotation) @_by) (simple_identifier) @mark.entry)
  (#eq? @mark.entry "main") (#eq? @_by "@JvmStatic"))
((class_declaration (modifiers (inheritance_modifier "abstract")) (type_identifier) @mark.abstract)
  (#set! needs "abstract"))
((function_declaration (modifiers (annotation) @_by) (simple_identifier) @mark.test)
  (#match? @_by "^@[\\w.]*Test(Factory|Template)?\\b") (#set! needs "Test"))

; Imports

(import_header (identifier) @import.open (wildcard_import))
(import_header (identifier) @import.path (import_alias (type_identifier) @alias)?)
((import_header (identifier (simple_identifier) @name .) @form.path) (#set! absolute))
(package_header (identifier) @note.package)

; Properties and parameters

(class_parameter (binding_pattern_kind) (simple_identifier) @mark.field)
((class_parameter (modifiers (parameter_modifier "vararg")) (simple_identifier) @bind.parameter ":" . (_) @type) @statement
  (#set! variadic) (#set! container "Array"))
(class_parameter (simple_identifier) @bind.parameter ":" (_) @type . "=" . (_) @default @value) @statement
(class_parameter (simple_identifier) @bind.parameter ":" (_) @type .) @statement
((class_declaration (primary_constructor
  (class_parameter . (modifiers)? . (simple_identifier) @name . ":" . (_) @type) @bind.variable)) @home
  (#set! inner) (#set! unlisted))
((class_declaration (modifiers (class_modifier "data" @bind.member) @value)) (#set! name "copy") (#set! unlisted))
(class_declaration (modifiers (class_modifier "data") @form.signature) (type_identifier) @returns)
; As Java names an object.
((object_declaration "object" @bind.member (type_identifier) @type) (#set! name "INSTANCE") (#set! unlisted))
(enum_entry (simple_identifier) @bind.member (class_body)? @value) @statement

((function_value_parameters (parameter_modifiers (parameter_modifier "vararg"))
  . (parameter (simple_identifier) @bind.parameter (_) @type .)) (#set! variadic) (#set! container "Array"))
(function_value_parameters (parameter (simple_identifier) @bind.parameter (_) @type .) . "=" . (_) @default @value)
(parameter (simple_identifier) @bind.parameter (_) @type .)
((function_type_parameters [(user_type) (nullable_type) (function_type) (parenthesized_type)] @bind.parameter @type)
  (#set! unnamed))
((function_type receiver: (_) @bind.receiver @type) (#set! unnamed))
(lambda_parameters (variable_declaration (simple_identifier) @bind.parameter (_) @type .))
(lambda_parameters [(variable_declaration) (multi_variable_declaration)] @bind.parameter)
((lambda_literal . "{" @bind.parameter . (statements)) (#set! name "it") (#set! optional))
((property_declaration (variable_declaration (simple_identifier) (_) @type .))
  . (getter)? . (setter (parameter_with_optional_type (simple_identifier) @bind.variable)) @home (#set! hoisted))
((parameter_with_optional_type (simple_identifier) @bind.variable))

((property_declaration receiver: (_) (variable_declaration (simple_identifier) @bind.member (_)? @type .)) @statement
  (#set! also))
(property_declaration (variable_declaration (simple_identifier) @bind.variable (_) @type .) ("=" . (_) @value)?) @statement
(property_declaration (variable_declaration (simple_identifier) @bind.variable) "=" . (_) @value) @statement
((property_declaration (variable_declaration (simple_identifier) @bind.variable) (property_delegate (_) @value)) @statement
  (#set! via "getValue"))
(property_declaration (variable_declaration (simple_identifier) @bind.variable) (getter (function_body "=" (_) @value))) @statement
((property_declaration (variable_declaration (simple_identifier) @bind.variable)) @statement
  . (getter (function_body "=" (_) @value)))
(property_declaration (variable_declaration (simple_identifier) @bind.variable)) @statement
(property_declaration (multi_variable_declaration) @bind.variable "=" . (_) @value)
(for_statement (variable_declaration (simple_identifier) @bind.variable (_) @type .))
((for_statement [(variable_declaration . (simple_identifier) .) (multi_variable_declaration)] @bind.variable "in" . (_) @value)
  (#set! via "iterator next"))
(when_subject (variable_declaration) @bind.variable "=" (_) @value)
(catch_block (simple_identifier) @bind.variable . (_) @type)
(variable_declaration . (simple_identifier) @value) @form.same
(multi_variable_declaration) @form.unpacked

; Smart casts

(if_expression condition: [
  (check_expression . (simple_identifier) @name "is" (_) @type) @bind.narrowing
  (conjunction_expression (check_expression . (simple_identifier) @name "is" (_) @type) @bind.narrowing)]
  consequence: (_) @within)
(conjunction_expression . (check_expression . (simple_identifier) @bind.narrowing "is" (_) @type) . (_) @within)
(disjunction_expression . (check_expression . (simple_identifier) @bind.narrowing "!is" (_) @type) . (_) @within)
(if_expression condition: [
  (check_expression . (simple_identifier) @name "!is" (_) @type) @bind.narrowing
  (disjunction_expression (check_expression . (simple_identifier) @name "!is" (_) @type) @bind.narrowing)]
  consequence: (_ [(jump_expression) (statements (jump_expression) .)])) @after
(when_expression (when_subject [(simple_identifier) @name (variable_declaration (simple_identifier) @name)] . [")" "="])
  (when_entry . (when_condition (type_test "is" (_) @type)) @bind.narrowing . (control_structure_body) @within))
(when_entry . (when_condition (check_expression . (simple_identifier) @name "is" (_) @type) @bind.narrowing)
  . (control_structure_body) @within)
(statements (as_expression . (simple_identifier) @bind.narrowing "as" (_) @type) @after)

; Expressions

((call_expression . (_) @callee (call_suffix (type_arguments)? @generics (value_arguments)? @arguments
  (annotated_lambda (lambda_literal) @trailing)?)) @form.call (#set! wants "callee"))
((infix_expression . (_) . (simple_identifier) @callee . (_) @argument) @form.call (#set! wants "function"))
(infix_expression . (_) @object . (simple_identifier) @name @form.member . (_))
(object_literal (delegation_specifier (constructor_invocation (user_type) @callee (value_arguments) @arguments) @form.new))
(delegation_specifier (constructor_invocation (value_arguments) @callee @arguments) @form.call)
(delegation_specifier (constructor_invocation (user_type (type_identifier) @name . (type_arguments)? .) (value_arguments) @form.super))
(constructor_delegation_call ["this" "super"] @callee (value_arguments) @arguments) @form.call
(constructor_delegation_call "this" @form.constructor)
(constructor_delegation_call "super" @form.super)
(value_argument (simple_identifier) @name "=" (_) @value) @form.labelled
(value_argument (_) @value .) @form.same

((navigation_expression . (_) @object (navigation_suffix "::" (simple_identifier) @name)) @form.member)
((navigation_expression . (_) @object (navigation_suffix (simple_identifier) @name)) @form.member (#set! wants "value"))
((directly_assignable_expression . (_) @object . (navigation_suffix (simple_identifier) @name) .) @form.member
  (#set! wants "value"))
((directly_assignable_expression (_) @object . (navigation_suffix (simple_identifier) @name) @form.member . (_))
  (#set! wants "value"))
((directly_assignable_expression (navigation_suffix) @object . (navigation_suffix (simple_identifier) @name) .) @form.member
  (#set! wants "value"))
(directly_assignable_expression . (_) @value .) @form.same
((callable_reference (type_identifier) @object "class") @form.literal (#set! name "KClass"))
(callable_reference (type_identifier) @object (simple_identifier) @name) @form.member
(callable_reference . (simple_identifier) @value) @form.same
(indexing_expression . (_) @object (indexing_suffix) @arguments) @form.index
(this_expression (type_identifier) @label) @form.self
(this_expression) @form.self
(super_expression (user_type) @type) @form.cast
(super_expression) @form.super
(as_expression (_) @type .) @form.cast
([(comparison_expression) (equality_expression) (conjunction_expression) (disjunction_expression) (check_expression)
  (prefix_expression "!")] @form.literal (#set! name "Boolean"))
((range_expression . (_) @value) @form.container (#set! name "Iterable"))
[(additive_expression) (multiplicative_expression)] @form.wider
[(parenthesized_expression (_) @value) (postfix_expression . (_) @value) (prefix_expression (_) @value .)
 (spread_expression (_) @value) (control_structure_body (_) @value .) (statements (_) @value .)
 (when_entry (control_structure_body) @value) (catch_block (statements) @value)] @form.same
(if_expression consequence: (_) @value alternative: (_) @value) @form.either
[(elvis_expression) (when_expression) (try_expression)] @form.either
[(jump_expression) (when_subject) (finally_block)] @form.null

; Types

((user_type . (type_identifier) @_name .) @form.null (#eq? @_name "Nothing"))
((user_type (type_identifier) @object . (type_identifier) @name @form.member) (#set! type) (#set! wants "type"))
((user_type (type_identifier) @object . (type_arguments) @arguments .) @form.index (#set! generic))
[(user_type (type_identifier) @value .) (nullable_type . (_) @value) (not_nullable_type . (_) @value)
 (parenthesized_type (_) @value .) (receiver_type (_) @value .) (type_projection (_) @value .)] @form.same

; Sites and notes

[(this_expression (type_identifier) @site.none) (import_alias (type_identifier) @site.none)]
((annotation [(user_type) @site.decorator (constructor_invocation (user_type) @site.decorator)]) (#set! wants "type"))
(callable_reference (type_identifier) @site.use (simple_identifier))
((type_identifier) @site.type (#set! wants "type"))
[(identifier (simple_identifier) @site.none) (parameter_with_optional_type (simple_identifier) @site.none)]
((callable_reference (simple_identifier) @site.use) (#set! wants "callee"))
([(simple_identifier) (interpolated_identifier)] @site.use (#set! wants "value"))

(function_body "=" (_) @note.return)
(lambda_literal (statements) @note.return)
(assignment (directly_assignable_expression) @value (lambda_literal) @note.expected)
(assignment (directly_assignable_expression) @note.write)
[(postfix_expression (_) @note.write ["++" "--"]) (prefix_expression ["++" "--"] (_) @note.write)]
; Without an `else`, the compiler names a missing variant itself.
(when_expression (when_subject)
  (when_entry (when_condition [(simple_identifier) @note.case (navigation_expression) @note.case (type_test (_) @note.case)]))
  (when_entry "else"))
[(class_body [(getter) (setter)] @note.accessor) (enum_class_body [(getter) (setter)] @note.accessor)
 (source_file [(getter) (setter)] @note.accessor)]
[(line_comment) (multiline_comment)] @note.comment
