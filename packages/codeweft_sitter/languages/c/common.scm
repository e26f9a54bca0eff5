; What C and C++ share. Each one's own patterns come first, and so win.
; Only a C++ variable tells a pointer from what it points at.

; Functions and macros

((function_definition type: (_)? @macro declarator: (parenthesized_declarator (identifier) @name) body: (_) @body)
  @scope.function (#set! unbound)) ; as in `TEST(open) {`
(function_definition type: (_) @returns declarator: (_) @name body: (_)? @body) @scope.function
((function_definition declarator: (_) @name body: (_) @body) @scope.function (#set! unbound))
((declaration type: (_) @returns declarator: [
  (function_declarator declarator: (identifier))
  (pointer_declarator declarator: [
    (function_declarator declarator: (identifier))
    (pointer_declarator declarator: (function_declarator declarator: (identifier)))])] @name)
  @scope.function (#set! prototype))
((preproc_function_def name: (_) @name value: (_)? @body) @scope.function (#set! hoisted))
((preproc_def name: (_) @bind.variable value: (_)) @statement (#set! file_scoped))
(preproc_def value: (_) @scope.block)
(preproc_params (identifier) @bind.parameter)
((preproc_params "..." @bind.parameter) (#set! variadic) (#set! unnamed))
((_ name: (_) value: (preproc_arg) @note.embedded) (#match? @note.embedded "^[^\"]*\\b[A-Za-z_]"))

(function_declarator declarator: (parenthesized_declarator (pointer_declarator
  declarator: [(identifier) (field_identifier) (type_identifier) (array_declarator) (pointer_declarator)]))
  parameters: (_) @scope.block)
(parameter_declaration declarator: (function_declarator parameters: (_) @scope.block))
(abstract_function_declarator parameters: (_) @scope.block)
[(compound_statement) (for_statement)] @scope.block

([(function_definition (storage_class_specifier) @_storage) (declaration (storage_class_specifier) @_storage)]
  @mark.local (#eq? @_storage "static"))
[(preproc_function_def) (preproc_def)] @mark.local
[(preproc_if (_) @mark.conditional) (preproc_ifdef (_) @mark.conditional) (preproc_else (_) @mark.conditional)
 (preproc_elif (_) @mark.conditional)]
((declaration (storage_class_specifier) @_storage declarator: (_) @_name) @mark.prototype
  (#eq? @_storage "extern") (#not-match? @_name "="))
((function_definition declarator: (function_declarator declarator: (identifier) @mark.entry))
  (#eq? @mark.entry "main"))

; Types. A typedef that only repeats a tag, or names a type that has none, is that type.

(type_definition type: [(struct_specifier !name body: (_) @body) (union_specifier !name body: (_) @body)]
  @scope.class . declarator: (type_identifier) @name) @statement
(type_definition type: (enum_specifier !name body: (_) @body) @scope.enum . declarator: (type_identifier) @name) @statement
(type_definition type: [(struct_specifier !name) (union_specifier !name) (enum_specifier !name)]
  . declarator: (type_identifier) @scope.none)
((type_definition type: (_ name: (type_identifier) @_tag) declarator: (type_identifier) @scope.none)
  (#eq? @_tag @scope.none))
((type_definition type: (_ name: (type_identifier) @_tag) declarator: (type_identifier) @site.none)
  (#eq? @_tag @site.none))
(type_definition type: (_) @value declarator: (_) @name @scope.alias) @statement
(field_declaration type: [(struct_specifier !name) (union_specifier !name)] @scope.none !declarator)
[(struct_specifier name: (_)? @name body: (_) @body) (union_specifier name: (_)? @name body: (_) @body)] @scope.class
(enum_specifier name: (_) @name body: (_) @body) @scope.enum

((enum_specifier name: (_) @type body: (enumerator_list (enumerator name: (_) @bind.member) @statement))
  (#set! also) (#set! early))
((type_definition type: (enum_specifier body: (enumerator_list (enumerator name: (_) @bind.member) @statement))
  . declarator: (type_identifier) @type) (#set! also) (#set! early))
(enumerator name: (_) @bind.variable) @statement

(preproc_include path: [(string_literal) (system_lib_string)] @import.all)

; Fields, parameters and variables

(field_declaration type: (_) @type declarator: (_) @bind.member) @statement
(parameter_declaration type: (_) @type declarator: (_declarator) @bind.parameter)
((parameter_declaration type: (_) @type declarator: (_abstract_declarator) @bind.parameter) (#set! unnamed))
((parameter_declaration type: (_) @type !declarator) @bind.parameter (#not-eq? @bind.parameter "void") (#set! unnamed))
((declaration type: (_) @type declarator: (_) @bind.variable) @statement (#set! early))

(pointer_declarator declarator: (_) @value) @form.same
(function_declarator declarator: (_) @value) @form.same
(init_declarator declarator: (_) @value) @form.same
(parenthesized_declarator (_) @value .) @form.same
(attributed_declarator . (_) @value) @form.same
(array_declarator declarator: (_) @value) @form.array

; Expressions

(call_expression function: (_) @callee arguments: (_) @arguments) @form.call
(field_expression argument: (_) @object field: (field_identifier) @name) @form.member
(subscript_expression argument: (_) @object) @form.index
(cast_expression type: (_) @type) @form.cast
(compound_literal_expression type: (_) @type) @form.cast
(parenthesized_expression . (expression) @value) @form.same
(pointer_expression argument: (_) @value) @form.same
(update_expression argument: (_) @value) @form.same
(assignment_expression left: (_) @value) @form.same
(binary_expression left: (_) @value operator: ["+" "-"]) @form.same
(conditional_expression consequence: (_) @value alternative: (_) @value) @form.either
(type_descriptor type: (_) @value) @form.same
[(struct_specifier name: (_) @value !body) (union_specifier name: (_) @value !body)
 (enum_specifier name: (_) @value !body)] @form.same

; Functions that are stored in fields

(assignment_expression left: [(field_expression) (identifier)] @target right: [(identifier) (pointer_expression)] @note.stored)
(declaration type: (_) @type declarator: (init_declarator declarator: (identifier) value: (initializer_list [
  [(identifier) (pointer_expression)] @note.stored
  (initializer_pair . designator: (field_designator (_) @name) . value: [(identifier) (pointer_expression)] @note.stored)])))
(declaration type: (_) @type declarator: (init_declarator declarator: (array_declarator)
  value: (initializer_list (initializer_list [
    [(identifier) (pointer_expression)] @note.stored
    (initializer_pair . designator: (field_designator (_) @name) . value: [(identifier) (pointer_expression)] @note.stored)]))))

; Sites and notes

((type_identifier) @site.type (#set! wants "type"))
(assignment_expression left: (_) @note.write)
(update_expression argument: (_) @note.write)
(binary_expression operator: ["==" "!="] right: (identifier) @note.compare)
(case_statement value: (_) @note.case)
(comment) @note.comment
