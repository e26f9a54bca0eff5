; The parts of `a.b(c)[d]` and of `p.A<B>?` are siblings, each of which continues the one before.

[(selector) (cascade_section) (unconditional_assignable_selector) (conditional_assignable_selector) (nullable_type)] @note.continues
(cascade_section (argument_part) @note.continues)
((type_identifier) . (type_arguments) @note.continues)
("." . (type_identifier) @note.continues)
[(const_object_expression (identifier) @note.continues) (new_expression (identifier) @note.continues)
 (constructor_invocation (identifier) @note.continues) (qualified (identifier) @note.continues)]

; Types. A nullable type is taken for the plain one.

((type_identifier) @form.opaque (#eq? @form.opaque "dynamic"))
(redirecting_factory_constructor_signature "." . (type_identifier) @name @form.member . (#set! follows "object"))
("." . (type_identifier) @name @form.member (#set! follows "object") (#set! type))
((type_identifier) . (type_arguments) @arguments @form.index (#set! follows "object") (#set! generic))
((nullable_type) @form.same (#set! follows "value"))
(record_type) @form.tuple
(record_type_field . (_) @value) @form.same
[(constructor_param (identifier) @value) (super_formal_parameter (identifier) @value)] @form.typeof

; Members and calls

([(unconditional_assignable_selector (identifier) @name) (conditional_assignable_selector (identifier) @name)
  (cascade_selector (identifier) @name)] @form.member (#set! follows "object"))
([(unconditional_assignable_selector (index_selector) @arguments) (conditional_assignable_selector (index_selector) @arguments)
  (cascade_selector (index_selector) @arguments)] @form.index (#set! follows "object"))
((selector (type_arguments) @arguments) @form.index (#set! follows "object") (#set! generic))
(selector (_) @value) @form.same
([(selector) (cascade_section)] @form.same (#set! follows "value"))
((argument_part (type_arguments)? @generics (arguments) @arguments) @form.call (#set! follows "callee"))
([(const_object_expression (identifier) @name @form.member) (new_expression (identifier) @name @form.member)
  (constructor_invocation (identifier) @name @form.member) (qualified (identifier) @name @form.member)] (#set! follows "object"))
[(initializer_list_entry (super) @object (identifier) @name @form.member) (redirection (this) @object (identifier) @name @form.member)]
(redirection (this) @form.constructor . (arguments))
[(const_object_expression (_) @callee . (arguments) @arguments) (new_expression (_) @callee . (arguments) @arguments)
 (constructor_invocation (_) @callee . (arguments) @arguments) (initializer_list_entry (_) @callee . (arguments) @arguments)
 (redirection (_) @callee . (arguments) @arguments)] @form.call
((redirecting_factory_constructor_signature (_) @callee .) @form.call (#set! wants "operand"))
(scoped_identifier scope: (_) @object name: (_) @name) @form.member
(named_argument (label (identifier) @name) . (_) @value) @form.labelled
(this) @form.self
(super) @form.super

; Other expressions

((await_expression . (_) @value) @form.same (#set! via "__await?"))
[(argument . (_) @value) (parenthesized_expression . (_) @value) (assignable_expression . (_) @value)
 (unary_expression . (await_expression) @value) (postfix_expression . (_) @value) (assignment_expression left: (_) @value)
 (record_field (_) @value .) (qualified . (_) @value) (switch_expression_case (_) @value .)] @form.same
(type_cast_expression (type_cast (as_operator) . (_) @type)) @form.cast
(conditional_expression "?" . (_) @value ":" . (_) @value) @form.either
(if_null_expression) @form.either
(record_literal) @form.tuple
((list_literal (type_arguments . (_) @type)) @form.literal (#set! name "List"))
((list_literal) @form.container (#set! name "List"))
((set_or_map_literal (type_arguments . (_) @type "," . (_) @type)) @form.literal (#set! name "Map"))
((set_or_map_literal (type_arguments . (_) @type)) @form.literal (#set! name "Set"))
((set_or_map_literal . (pair . (_) @value ":" . (_) @value)) @form.container (#set! name "Map"))

; Sites and notes

((type_identifier) @site.none (#eq? @site.none "dynamic"))
(type_identifier) @site.type
[(label (identifier) @site.none) (combinator (identifier) @site.none) (dotted_identifier_list (identifier) @site.none)
 (typed_identifier (identifier) @site.none) (record_type_field (identifier) @site.none)
 (object_pattern (identifier) @site.none) (record_pattern (identifier) @site.none) (symbol_literal (identifier) @site.none)
 (constructor_signature (identifier) @site.none) (constant_constructor_signature (identifier) @site.none)
 (factory_constructor_signature (identifier) @site.none) (redirecting_factory_constructor_signature (identifier) @site.none)]
[(identifier) (identifier_dollar_escaped)] @site.use

[(return_statement . (_) @note.return) (function_body "=>" . (_) @note.return) (function_expression_body "=>" . (_) @note.return)]
(assignment_expression left: (_) @value right: (function_expression) @note.expected)
[(assignable_expression) @note.write (field_initializer . (identifier) @note.write) (constructor_param (identifier) @note.write)
 (cascade_section (_) @note.write . "=")]
; Only a default keeps the compiler from naming a missing case.
((switch_block (switch_statement_case [(constant_pattern (qualified) @note.case) (object_pattern . (_) @note.case)])
  (switch_statement_default)) (#set! needs "default"))
((annotation name: (_) @value) @note.decorator (#not-eq? @value "override"))
(annotation) @note.decorator
[(comment) (documentation_comment)] @note.comment
