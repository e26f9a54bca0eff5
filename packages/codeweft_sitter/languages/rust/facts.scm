; Types and modules

(mod_item name: (_) @name body: (_) @body) @scope.namespace
(struct_item name: (_) @name body: (_)? @body) @scope.class
(union_item name: (_) @name body: (_) @body) @scope.class
(enum_item name: (_) @name body: (_) @body) @scope.enum
((enum_variant body: (field_declaration_list) @scope.object) (#set! type) (#set! inherits))
(trait_item name: (_) @name body: (_) @body) @scope.interface
(type_item name: (_) @name type: (_) @value) @scope.alias
(associated_type name: (_) @name bounds: (trait_bounds . (_) @value)?) @scope.alias
((impl_item trait: (_) @base type: (_) @object body: (_) @body) @scope.extension (#set! yields))
(impl_item type: (_) @object body: (_) @body) @scope.extension
(impl_item trait: (_) @site.implements)
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @base.extends))

(type_parameter name: (_) @bind.generic bounds: (_)? @type)
(const_parameter name: (_) @bind.generic)
(where_predicate left: (type_identifier) @bind.generic bounds: (_) @type (#not-eq? @bind.generic "Self"))

; Functions

(function_item name: (_) @name return_type: (_)? @returns body: (_) @body) @scope.function
(function_signature_item name: (_) @name return_type: (_)? @returns) @scope.function
(macro_definition name: (_) @name . (_) @body) @scope.function
((enum_variant name: (_) @name body: (ordered_field_declaration_list)) @scope.function (#set! variant))
((closure_expression parameters: (_) @parameters return_type: (_)? @returns body: (_) @body) @scope.function
  (#set! transparent))
((function_type return_type: (_)? @returns) @scope.function (#set! transparent))
[(block) (if_expression) (while_expression) (for_expression) (match_arm)] @scope.block

((_ (visibility_modifier) @_level) @mark.public (#eq? @_level "pub"))
((source_file (function_item name: (_) @mark.entry)) (#eq? @mark.entry "main"))
(((attribute_item (attribute . (_) @_by)) . [(attribute_item) (line_comment)]* . (function_item name: (_) @mark.test))
  (#match? @_by "(^|::|_)((rs|prop)?test(_case|_matrix)?|quickcheck)$") (#set! needs "test"))
; A macro that is given no function may still declare tests.
([(source_file (macro_invocation macro: (identifier) @macro (token_tree . (_) @name) @body) @scope.function)
  (source_file (expression_statement (macro_invocation macro: (identifier) @macro (token_tree . (_) @name) @body) @scope.function))
  (declaration_list (macro_invocation macro: (identifier) @macro (token_tree . (_) @name) @body) @scope.function)]
  (#not-match? @body "\\b(fn|mod|use|struct|impl)\\s") (#set! unbound) (#set! tests "test]") (#set! needs "test"))

; Imports

(((attribute_item (attribute (identifier) @_by value: (_) @import.whole)) . (mod_item name: (_) @alias !body))
  (#eq? @_by "path") (#set! needs "#[path"))
(((attribute_item (attribute (identifier) @_by)) . (attribute_item)* . (mod_item name: (_) @import.whole !body))
  (#eq? @_by "macro_use") (#set! spelled "{}!") (#set! needs "macro_use"))
(mod_item name: (_) @import.whole !body)
((use_declaration (visibility_modifier) argument: [
  (scoped_identifier) @import.path
  (use_as_clause path: (_) @import.path alias: (_) @alias)
  (scoped_use_list list: (use_list [(identifier) (scoped_identifier)] @import.path))]) (#set! passed))
(use_declaration argument: (scoped_identifier) @import.path)
(use_list [(identifier) (scoped_identifier)] @import.path)
(scoped_use_list path: (_) @import.path list: (use_list (self)))
(scoped_use_list path: (_) @import.path list: (use_list (use_as_clause path: (self) alias: (_) @alias)))
(use_as_clause path: [(identifier) (scoped_identifier) (crate) (super)] @import.path alias: (_) @alias)
(extern_crate_declaration name: (_) @import.path alias: (_) @alias)
(use_wildcard (_) @import.open)
((macro_invocation macro: (_) @import.open) (#match? @import.open "include_proto$") (#set! needs "include_proto"))
(scoped_use_list path: (_) @import.open list: (use_list (use_wildcard . "*")))
(scoped_use_list path: (_) @value list: (_) @note.prefix)

; Fields, parameters and variables

([(struct_item body: (_ (field_declaration name: (_) @bind.member type: (_) @type) @statement))
  (union_item body: (_ (field_declaration name: (_) @bind.member type: (_) @type) @statement))])
((struct_item body: (ordered_field_declaration_list type: (_) @type @bind.member)) (#set! numbered "type") (#set! unlisted))
((enum_variant body: (ordered_field_declaration_list type: (_) @type @bind.parameter)) (#set! unnamed))
((enum_variant body: (_ (field_declaration name: (_) @bind.member type: (_) @type))) (#set! unlisted))
(enum_variant name: (_) @bind.member body: (field_declaration_list) @type) @statement
(enum_variant name: (_) @bind.member) @statement
((field_declaration_list (attribute_item (attribute . (_) @_by)) . [(attribute_item) (line_comment)]*
    . (field_declaration name: (_) @mark.optional))
  (#eq? @_by "cfg") (#set! needs "#[cfg"))
([(const_item name: (_) @bind.variable type: (_) @type value: (_)? @value)
  (static_item name: (_) @bind.variable type: (_) @type)]
  @statement (#set! hoisted))

; A macro's one parameter takes all the tokens. So a function of its name is seldom a rival.
((macro_definition name: (_) . ["{" "(" "["] @bind.parameter) (#set! unnamed))
((self_parameter) @bind.receiver (#set! unnamed))
((parameter pattern: (self)) @bind.receiver (#set! unnamed))
((parameter pattern: (_) @bind.parameter type: (_) @type) (#not-eq? @bind.parameter "self"))
((parameter pattern: "_" type: (_) @type) @bind.parameter (#set! unnamed))
(closure_parameters [(identifier) (tuple_pattern) (reference_pattern) (mut_pattern) (struct_pattern) "_"] @bind.parameter)
((function_type parameters: (parameters (_type) @type @bind.parameter)) (#set! unnamed))

(let_declaration pattern: (_) @bind.variable type: (_) @type value: (_)? @value)
(let_declaration pattern: (_) @bind.variable value: (_)? @value)
(let_condition pattern: (_) @bind.variable value: (_) @value)
((for_expression pattern: (_) @bind.variable value: (_) @value) (#set! via "into_iter? next unwrap"))
(match_expression value: (_) @value body: (match_block (match_arm pattern: (match_pattern . (_) @bind.variable))))

((_pattern/identifier) @form.opaque (#match? @form.opaque "^[A-Z]"))
(tuple_struct_pattern type: (_) @name) @form.variant
(struct_pattern type: (_) @name) @form.record
(field_pattern name: (_) @name pattern: (_) @value) @form.field
(field_pattern name: (_) @name @value) @form.field
(tuple_pattern) @form.tuple
(or_pattern) @form.either
[(ref_pattern (_) @value .) (mut_pattern (_) @value .) (reference_pattern (_) @value .)
 (captured_pattern . (_) @value)] @form.same

; Paths

(scoped_identifier name: (super)) @form.outer
(super) @form.outer
([(scoped_identifier path: (self) @form.outer) (scoped_type_identifier path: (self) @form.outer)
  (scoped_use_list path: (self) @form.outer)] (#set! own))
(crate) @form.module
([(identifier) (type_identifier)] @form.self (#eq? @form.self "Self") (#set! type))
(scoped_identifier !path name: (_) @value) @form.same
((_ path: (scoped_identifier path: (_) @object name: (_) @name) @form.member name: (_)) (#set! type) (#set! wants "type"))
(scoped_identifier path: (_) @object name: (_) @name) @form.member
; What stands before fields in braces may be a variant.
[(struct_expression name: (scoped_type_identifier path: (_) @object name: (_) @name) @form.member)
 (struct_pattern type: (scoped_type_identifier path: (_) @object name: (_) @name) @form.member)]
((scoped_type_identifier path: (_) @object name: (_) @name) @form.member (#set! type) (#set! wants "type"))
(bracketed_type (qualified_type type: (_) @value)) @form.same
(bracketed_type (_) @value) @form.same

; Expressions

((call_expression function: [(field_expression) (generic_function function: (field_expression))] @callee
  arguments: (_) @arguments) @form.call (#set! wants "function"))
((call_expression function: (_) @callee arguments: (_) @arguments) @form.call (#set! wants "callee"))
((macro_invocation macro: (identifier) @_name (token_tree) @formatted) @form.literal
  (#eq? @_name "format") (#set! name "String"))
((macro_invocation macro: (identifier) @_name) @form.null (#any-of? @_name "panic" "unreachable" "todo" "unimplemented"))
((macro_invocation macro: (_) @callee (token_tree) @argument) @form.call (#set! wants "function"))
((macro_invocation (token_tree . "{") @note.embedded) (#set! inside))
(macro_invocation (token_tree) @note.embedded)
; The arguments of these attributes are expressions. In any other, only what follows `=` is.
((attribute . (_) @_by arguments: (_) @note.embedded)
  (#match? @_by "^(case(::|$)|(values|test_case|error)$)") (#set! uses))
(attribute arguments: (token_tree "=" . (identifier) @site.use))
((macro_rule right: (_) @note.embedded) (#set! uses))
((generic_function function: (_) @object type_arguments: (_) @arguments) @form.index (#set! generic))
; In a macro's arguments, a pattern with `..` parses as a literal with an error.
((struct_expression name: (_) @type body: (field_initializer_list (ERROR))) @form.cast (#set! needs ".."))
(struct_expression name: (_) @callee) @form.new
((struct_expression name: (_) @object body: (field_initializer_list (field_initializer field: (_) @name @form.member)))
  (#set! wants "value"))
((field_expression value: (_) @object field: (_) @name) @form.member (#set! wants "value"))
((index_expression . (_) @value . (range_expression)) @form.same (#set! via "as_slice? as_str?"))
(index_expression . (_) @object) @form.index
(self) @form.self
((try_expression (_) @value) @form.same (#set! via "unwrap"))
(await_expression (_) @value) @form.same
(reference_expression value: (_) @value) @form.same
((unary_expression "*" (unary_expression "*" (self)) @value) @form.same (#set! via "deref?"))
(unary_expression "*" (_) @value) @form.same
(parenthesized_expression (_) @value) @form.same
(type_cast_expression type: (_) @type) @form.cast
(tuple_expression) @form.tuple
((array_expression) @form.container (#set! name "Slice"))
((string_literal) @form.literal (#match? @form.literal "^b") (#set! name "Slice") (#set! needs "b\""))
(block (expression_statement [(return_expression) (continue_expression) (break_expression)]) .) @form.null
(block [(_expression) @value (expression_statement [(if_expression) (match_expression) (unsafe_block)] @value .)] .) @form.same
[(unsafe_block (_) @value) (else_clause (_) @value) (match_arm value: (_) @value) (match_expression body: (_) @value)] @form.same
(if_expression consequence: (_) @value alternative: (_) @value) @form.either
(match_block) @form.either

; Types. A reference is taken for what it refers to.

([(generic_type type: (_) @object type_arguments: (_) @arguments)
  (generic_type_with_turbofish type: (_) @object type_arguments: (_) @arguments)] @form.index (#set! generic))
[(reference_type type: (_) @value) (pointer_type type: (_) @value) (dynamic_type trait: (_) @value)
 (abstract_type trait: (_) @value) (higher_ranked_trait_bound type: (_) @value) (bounded_type . (_) @value)] @form.same
(trait_bounds) @form.either
[(lifetime) (removed_trait_bound)] @form.absent
((array_type element: (_) @type) @form.library (#set! name "Slice"))
(tuple_type) @form.tuple

; Sites and notes

[(struct_expression name: (type_identifier) @site.use) (struct_pattern type: (type_identifier) @site.use)]
((type_identifier) @site.type (#set! wants "type"))
((_ path: (identifier) @site.type name: (_)) (#set! wants "type"))
([(scoped_use_list path: (identifier) @site.type) (use_wildcard (identifier) @site.type)] (#set! wants "type"))
(_expression/identifier) @site.use
(shorthand_field_initializer (identifier) @site.use)
(tuple_struct_pattern type: (identifier) @site.use)

(closure_expression body: (_) @note.return)
(function_item return_type: (_) body: (block [(call_expression) (identifier)] @note.return .))
(assignment_expression left: (_) @note.write)
(compound_assignment_expr left: (_) @note.write)
(field_initializer field: (_) @note.write)
; Only a last arm that takes anything keeps the compiler from naming a missing variant.
((match_block
  (match_arm pattern: (match_pattern [(scoped_identifier) @note.case (_ type: (_) @note.case)
    (or_pattern [(scoped_identifier) @note.case (_ type: (_) @note.case)])]))
  (match_arm pattern: (match_pattern . "_" .))) (#set! needs "_ =>"))
; Any attribute but these may register its function.
(((attribute_item (attribute . (_) @site.decorator)) . [(attribute_item) (line_comment)]* . (function_item))
  (#not-match? @site.decorator "^(allow|case.*|cfg.*|cold|deny|deprecated|doc|expect|ignore|inline|.*instrument|must_use|rustfmt.*|should_panic|.*test.*|track_caller|warn)$"))
((attribute_item) @note.decorator
  . [(attribute_item) (function_item) (struct_item) (enum_item) (trait_item) (const_item) (type_item)])
[(line_comment) (block_comment)] @note.comment
