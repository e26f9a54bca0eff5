; Types. An optional is taken for what it wraps. The parts of `A.B<C>` are siblings.

(user_type (_) . [(type_identifier) (type_arguments)] @note.continues)
((user_type (_) . (type_identifier) @form.typeof) (#eq? @form.typeof "Type") (#set! follows "value") (#set! needs ".Type"))
((user_type (_) . (type_identifier) @name @form.member) (#set! follows "object") (#set! type) (#set! wants "type"))
((user_type (type_arguments) @arguments @form.index) (#set! follows "object") (#set! generic))
([(type_identifier) (simple_identifier)] @form.self (#eq? @form.self "Self") (#set! type))
[(user_type . (_) @value) (optional_type . (_) @value) (existential_type (_) @value .) (opaque_type (_) @value .)
 (tuple_type_item (_) @value .)] @form.same
(metatype . (_) @value) @form.typeof
(protocol_composition_type) @form.either
((array_type (_) @type .) @form.library (#set! name "Array"))
((dictionary_type . (_) @type . (_) @type .) @form.library (#set! name "Dictionary"))
([(tuple_type) (tuple_expression)] @form.tuple (#set! collapses))
(tuple_expression name: (_) @form.absent)

; Calls and members

(call_expression . (_) @object . (call_suffix (value_arguments "[") @arguments)) @form.index
((call_expression . (array_literal . (_) @type .) . (call_suffix)) @form.literal (#set! name "Array"))
((call_expression . (dictionary_literal key: (_) @type value: (_) @type) . (call_suffix)) @form.literal (#set! name "Dictionary"))
((call_expression . (simple_identifier) @_name . (call_suffix (value_arguments (value_argument value: (_) @value)))) @form.typeof
  (#eq? @_name "type") (#set! needs "type(of"))
((call_expression . (simple_identifier) @_name) @form.opaque (#eq? @_name "defer"))
((call_expression . (_) @callee . (call_suffix . (value_arguments)? @arguments . (lambda_literal) @trailing
  . (simple_identifier) . (lambda_literal) @trailing . (simple_identifier) . (lambda_literal) @trailing)) @form.call (#set! wants "callee"))
((call_expression . (_) @callee . (call_suffix . (value_arguments)? @arguments . (lambda_literal) @trailing
  . (simple_identifier) . (lambda_literal) @trailing)) @form.call (#set! wants "callee"))
((call_expression . (_) @callee . (call_suffix . (value_arguments) @arguments . (lambda_literal) @trailing)) @form.call (#set! wants "callee"))
((call_expression . (_) @callee . (call_suffix . [(value_arguments) @arguments (lambda_literal) @trailing])) @form.call (#set! wants "callee"))
(constructor_expression constructed_type: (_) @callee (constructor_suffix (value_arguments)? @arguments (lambda_literal)? @trailing)) @form.new
((macro_invocation . (simple_identifier) @_name (call_suffix (value_arguments . (_) @value))) @form.same
  (#eq? @_name "require") (#set! needs "#require"))
(value_argument name: (_) @name value: (_) @value) @form.labelled
(value_argument value: (_) @value) @form.same

((navigation_expression target: (_) @value suffix: (_ (simple_identifier) @_name)) @form.same (#eq? @_name "self") (#set! needs ".self"))
((navigation_expression . (_) @object suffix: (_ suffix: (_) @name)) @form.member (#set! wants "operand"))
((prefix_expression operation: "." target: (simple_identifier) @name) @form.member (#set! wants "operand"))
(switch_statement expr: (_) @object (switch_entry (switch_pattern (pattern "." . (simple_identifier) @name @form.member))))
((_ "case" "." . (simple_identifier) @name @form.member . "=" . (_) @object) (#set! needs "case "))
((_ "case" "." . (simple_identifier) @name @form.member . "(" . (pattern) . ")" . "=" . (_) @object) (#set! needs "case "))
(_ (user_type) @object . "." . (simple_identifier) @name @form.member)
(_ "." . (simple_identifier) @name @form.member . ["(" "="])
(pattern "." . (simple_identifier) @name @form.member)
(self_expression) @form.self
(super_expression) @form.super

; The grammar reads `a + b.c()` as `(a + b).c()`, and `!a.b` as `(!a).b`.
(navigation_expression . [
  (additive_expression (_) @value .) (multiplicative_expression (_) @value .) (range_expression (_) @value .)
  (comparison_expression (_) @value .) (equality_expression (_) @value .) (conjunction_expression (_) @value .)
  (disjunction_expression (_) @value .) (nil_coalescing_expression (_) @value .) (ternary_expression (_) @value .)
  (infix_expression (_) @value .) (bitwise_operation (_) @value .) (open_start_range_expression (_) @value .)] @form.same)
(call_expression . [
  (additive_expression (_) @value .) (multiplicative_expression (_) @value .) (range_expression (_) @value .)
  (comparison_expression (_) @value .) (equality_expression (_) @value .) (conjunction_expression (_) @value .)
  (disjunction_expression (_) @value .) (nil_coalescing_expression (_) @value .) (ternary_expression (_) @value .)
  (infix_expression (_) @value .) (bitwise_operation (_) @value .) (open_start_range_expression (_) @value .)] @form.same)
[(prefix_expression target: (_) @value) (postfix_expression target: (_) @value) (try_expression expr: (_) @value)
 (await_expression expr: (_) @value) (directly_assignable_expression (_) @value) (additive_expression lhs: (_) @value)] @form.same
(as_expression (_) @type .) @form.cast
[(ternary_expression if_true: _ @value if_false: _ @value) (nil_coalescing_expression value: (_) @value if_nil: _ @value)] @form.either
([(comparison_expression) (equality_expression) (conjunction_expression) (disjunction_expression) (check_expression)]
  @form.literal (#set! name "Bool"))
((array_literal) @form.container (#set! name "Array") (#set! items "next?"))
((dictionary_literal . key: (_) @value . value: (_) @value) @form.container (#set! name "Dictionary"))

; Sites and notes

((type_identifier) @site.type (#set! wants "type"))
((attribute . (user_type) @site.decorator) (#match? @site.decorator "^[A-Z]"))
[(identifier (simple_identifier) @site.none) (value_argument_label (simple_identifier) @site.none)
 (call_suffix (simple_identifier) @site.none) (attribute (simple_identifier) @site.none)
 (macro_invocation . (simple_identifier) @site.none)
 (parameter (simple_identifier) @site.none) (lambda_parameter (simple_identifier) @site.none)
 (tuple_type_item (simple_identifier) @site.none) (enum_type_parameters (simple_identifier) @site.none)
 (control_transfer_statement ["break" "continue"] (simple_identifier) @site.none)]
(_ condition: (simple_identifier) @site.none . ":")
((simple_identifier) @site.use (#set! wants "operand"))

(control_transfer_statement "return" (_) @note.return)
[(function_body (statements . (_) @note.return .)) (computed_property (statements . (_) @note.return .))
 (computed_getter (statements . (_) @note.return .)) (lambda_literal (statements . (_) @note.return .))]
[(assignment target: (_) @value result: (_) @note.expected) (equality_expression lhs: (_) @value rhs: (_) @note.expected)
 (nil_coalescing_expression value: (_) @value if_nil: (_) @note.expected)]
(assignment target: (_) @note.write)
; Only a default keeps the compiler from naming a missing case.
((switch_statement
  (switch_entry (switch_pattern (pattern ["." (navigation_expression) @note.case] . (simple_identifier)? @note.case)))
  (switch_entry (default_keyword))) (#set! needs "default"))
[(comment) (multiline_comment)] @note.comment
