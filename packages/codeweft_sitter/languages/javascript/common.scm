; What JavaScript and TypeScript share. Each one's own patterns come first, and so win.

; Scopes

((generator_function name: (_)? @name parameters: (_) @parameters body: (_) @body) @scope.function
  (#set! inner))
(class_declaration name: (_) @name body: (_) @body) @scope.class
((class name: (_)? @name body: (_) @body) @scope.class (#set! inner))
(object) @scope.object
[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope.block

((call_expression function: (identifier) @_runner
    arguments: (arguments . (string . (string_fragment) @name) [(arrow_function) (function_expression)] @body))
  @scope.function (#any-of? @_runner "it" "test") (#set! unbound) (#set! transparent))
((call_expression function: (identifier) @_runner arguments: (arguments . (string . (string_fragment) @mark.test)))
  (#any-of? @_runner "it" "test"))

([(function_declaration "async") (function_expression "async") (arrow_function "async")
  (method_definition "async" . name: (_))] @mark.coroutine (#set! name "Promise") (#set! via "__awaited?")
  (#set! needs "async"))
(method_definition "static" name: (_) @mark.static)
(method_definition ["get" "set"] name: (_) @mark.property)
(method_definition "set" name: (_) @mark.setter)

; Imports and exports

(export_statement "*" source: (_) @import.all (#set! export))
(export_statement (namespace_export "as" . _ @alias) source: (_) @import.whole (#set! export))
(export_statement
  (export_clause (export_specifier name: _ @import.name alias: _? @alias))
  source: (_) @specifier (#set! export))
(export_statement source: (_) @import.module)
(import_statement (import_clause (namespace_import (_) @alias)) source: (_) @import.whole)
(import_statement (import_clause (identifier) @import.name) source: (_) @specifier (#set! name "default"))
(import_statement
  (import_clause (named_imports (import_specifier name: _ @import.name alias: (_)? @alias)))
  source: (_) @specifier)
(import_statement source: (_) @import.module)

(export_statement "default" declaration: (_) @bind.export @value (#set! name "default"))
(export_statement value: (_) @bind.export @value (#set! name "default") (#set! label "default")) @statement
(export_statement "default" declaration: (_) @note.export (#set! unnamed))
(export_statement declaration: (_) @note.export)
(export_statement (export_clause (export_specifier name: (_) @value alias: _ @bind.export)) !source)
(export_statement (export_clause (export_specifier name: (_) @bind.export @value !alias)) !source)
(export_statement (export_clause (export_specifier name: (identifier) @site.export)) !source)

((assignment_expression left: (member_expression) @bind.export right: (_) @value) @statement
  (#eq? @bind.export "module.exports") (#set! name "=") (#set! label "exports"))

((assignment_expression left: (member_expression property: (_) @bind.member) @_target)
  (#eq? @_target "module.exports") (#set! unnamed))

; Variables and members

((variable_declarator name: (_) @bind.variable
    value: [(call_expression function: (identifier) @_loader)
            (member_expression object: (call_expression function: (identifier) @_loader))] @value)
  (#eq? @_loader "require") (#set! imported) (#set! needs "require"))
((variable_declaration (variable_declarator name: (_) @bind.variable value: (_)? @value) @statement)
  (#set! function_scoped) (#set! empty))
((variable_declarator name: (_) @bind.variable value: (_)? @value) @statement (#set! empty))
((for_in_statement kind: _ left: (_) @bind.variable "of" right: (_) @value) (#set! via "__element"))
(for_in_statement kind: _ left: (_) @bind.variable)
(catch_clause parameter: (_) @bind.variable)
(arrow_function parameter: (_) @bind.parameter)
(assignment_expression left: [(identifier) (object_pattern) (array_pattern)] @bind.assignment right: (_) @value)
(augmented_assignment_expression left: (identifier) @bind.assignment operator: ["??=" "||="] right: (_) @value)
(assignment_expression
  left: (member_expression object: [(identifier) (member_expression)] @object property: (_) @bind.member)
  right: (_) @value) @statement
; A procedure, as in `list: procedure.input(…).query(() => …)`, is the function that it ends with.
((pair key: (property_identifier) @bind.member
    value: (call_expression function: (member_expression property: (_) @_kind)
      arguments: (arguments . [(arrow_function) (function_expression)] @value))) @statement
  (#any-of? @_kind "query" "mutation" "subscription") (#set! needs "rocedure"))
(pair key: (property_identifier) @bind.member value: (_) @value) @statement
(pair key: (string . (string_fragment) @bind.member .) value: (_) @value) @statement
(object (shorthand_property_identifier) @bind.member @value)
(object (spread_element (_) @base.underlying))
(if_statement
  condition: (parenthesized_expression
    (binary_expression left: (identifier) @bind.narrowing operator: "instanceof" right: (_) @type))
  consequence: (_) @within)

; Expressions

((call_expression function: (identifier) @_loader arguments: (arguments . (string) @specifier)) @form.module
  (#eq? @_loader "require"))
((call_expression function: (import) arguments: (arguments . (string) @specifier)) @form.module
  (#set! container "Promise"))
(call_expression function: (_) @callee arguments: (_) @arguments) @form.call
(new_expression constructor: (_) @callee arguments: (_)? @arguments) @form.new
((member_expression object: (identifier) property: (_) @_name) @form.exports
  (#eq? @_name "exports") (#eq? @form.exports "module.exports"))
((member_expression object: (identifier) @form.exports) (#eq? @form.exports "exports"))
((member_expression object: (_) @value property: (_) @_name) @form.same (#eq? @_name "prototype"))
(member_expression object: (_) @object property: (_) @name) @form.member
(subscript_expression object: (_) @object index: (string . (string_fragment) @name .)) @form.member
(subscript_expression object: (_) @object) @form.index
(this) @form.self
(super) @form.super
(parenthesized_expression (expression) @value) @form.same
(assignment_expression right: (_) @value) @form.same
((await_expression (_) @value) @form.same (#set! via "__awaited?"))
(binary_expression operator: ["||" "??"]) @form.either
(binary_expression operator: "&&" right: (_) @value) @form.same
(ternary_expression consequence: (_) @value alternative: (_) @value) @form.either
((array) @form.container (#set! name "Array"))
(array_pattern) @form.tuple
(object_pattern) @form.record
(pair_pattern key: (_) @name value: (_) @value) @form.field
(object_assignment_pattern left: (_) @name @value) @form.field
(assignment_pattern left: (_) @value) @form.same
(rest_pattern (_) @value) @form.rest

; Sites and notes

(primary_expression/identifier) @site.use
(shorthand_property_identifier) @site.use
(assignment_expression left: (identifier) @site.use)
(augmented_assignment_expression left: (identifier) @site.use)

(assignment_expression left: (_) @note.write)
(augmented_assignment_expression left: (_) @note.write)
(update_expression argument: (_) @note.write)
((switch_case value: (_) @note.case) (#set! needs "case"))
((switch_statement value: (parenthesized_expression (member_expression) @note.subject)) (#set! needs "switch"))
(return_statement (expression) @note.return)
(arrow_function body: (expression) @note.return)
(class_declaration (decorator . (_) @value) @note.decorator)
(export_statement (decorator . (_) @value) @note.decorator)
((pair key: (_) @_key value: (object (pair key: (_) @name value: (_) @note.import_path)))
  (#match? @_key "^.?alias.?$") (#set! needs "alias"))
((assignment_expression left: (member_expression property: (_) @_key)
    right: (object (pair key: (_) @name value: (_) @note.import_path)))
  (#eq? @_key "alias") (#set! needs ".alias"))
((assignment_expression left: (subscript_expression object: (member_expression property: (_) @_key) index: (string) @name)
    right: (_) @note.import_path)
  (#eq? @_key "alias") (#set! needs ".alias"))
((object (pair key: (_) @_find value: (string) @name) (pair key: (_) @_key value: (_) @note.import_path))
  (#eq? @_find "find") (#eq? @_key "replacement") (#set! needs "replacement:"))
(comment) @note.comment
(hash_bang_line) @note.script
((binary_expression left: (member_expression) @note.script) (#eq? @note.script "require.main"))
(assignment_expression left: [(member_expression) (subscript_expression)] @note.assigned right: (_) @value)
