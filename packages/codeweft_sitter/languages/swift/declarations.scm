; Types

(class_declaration declaration_kind: "extension" name: (_) @object body: (_) @body) @scope.extension
(class_declaration declaration_kind: "enum" name: (_) @name body: (_) @body) @scope.enum
(class_declaration name: (_) @name body: (_) @body) @scope.class
(protocol_declaration name: (_) @name body: (_) @body) @scope.interface
(typealias_declaration name: (type_identifier) @name (_) @value .) @scope.alias
(associatedtype_declaration name: (type_identifier) @name . (user_type)? @value) @scope.alias

; An enum's raw type is no base.
((class_declaration declaration_kind: "enum" (inheritance_specifier (user_type) @form.null))
  (#any-of? @form.null "String" "Int" "Double"))
(inheritance_specifier (user_type) @base.extends)
(type_parameter . (type_identifier) @bind.generic (_)? @type)
([(inheritance_constraint constrained_type: (identifier . (_) @bind.generic .) (_) @type .)
  (equality_constraint constrained_type: (identifier . (_) @bind.generic .) (_) @type .)]
  (#not-eq? @bind.generic "Self"))
; An extension sees the type's parameters as members.
((class_declaration (type_parameters (type_parameter . (type_identifier) @name @value) @bind.member))
  (#set! alias) (#set! unlisted))

; Functions

(function_declaration "func" . _ @name "->" . (_) @returns body: (_) @body) @scope.function
(function_declaration "func" . _ @name body: (_) @body) @scope.function
(protocol_function_declaration "func" . _ @name "->" . (_) @returns) @scope.function
(protocol_function_declaration "func" . _ @name) @scope.function
((init_declaration "init" @name body: (_)? @body) @scope.function (#set! makes))
(deinit_declaration "deinit" @name body: (_) @body) @scope.function
(subscript_declaration "subscript" @name "->" . (_) @returns (computed_property) @body) @scope.function
((enum_entry (simple_identifier) @name . (enum_type_parameters) @scope.function) @statement (#set! variant))
((property_declaration (type_annotation (_) @returns .) computed_value: (_) @scope.function) (#set! transparent))
((lambda_literal type: (lambda_function_type "->" . (_) @returns)) @scope.function (#set! transparent))
((lambda_literal) @scope.function (#set! transparent))
((function_type (_) @returns .) @scope.function (#set! transparent))
[(statements) (if_statement) (while_statement) (for_statement) (switch_entry) (catch_block)
 (computed_setter) (willset_clause) (didset_clause)] @scope.block

((_ (modifiers (visibility_modifier) @_level)) @mark.public (#any-of? @_level "public" "open"))
((_ (modifiers (visibility_modifier) @_level)) @mark.local (#any-of? @_level "private" "fileprivate"))
((class_declaration (modifiers (visibility_modifier) @_level) "extension" body: (_ (_) @mark.public))
  (#eq? @_level "public") (#set! needs "public extension"))
((class_declaration (modifiers (visibility_modifier) @_level) "extension" body: (_ (_) @mark.local))
  (#any-of? @_level "private" "fileprivate") (#set! needs "private extension"))
(_ (modifiers (property_modifier ["static" "class"]))) @mark.static
(class_declaration "extension" body: (_ (_) @mark.final))
(_ (modifiers (visibility_modifier "private" .))) @mark.final
(property_declaration name: (pattern (simple_identifier) @mark.property) computed_value: (_))
(protocol_property_declaration name: (pattern (simple_identifier) @mark.property))
((function_declaration (modifiers (attribute . (user_type) @_by))) @mark.test (#eq? @_by "Test") (#set! needs "@Test"))
((class_declaration (modifiers (attribute . (user_type) @_by))) @mark.entry
  (#any-of? @_by "main" "UIApplicationMain" "NSApplicationMain") (#set! needs "ain"))
((function_declaration (modifiers (property_modifier "static")) name: (simple_identifier) @mark.entry)
  (#eq? @mark.entry "main"))

; Only the main file of a program may have statements at its top level.
(source_file [(call_expression) (try_expression) (await_expression) (do_statement)] @note.script)

; Imports

((import_declaration (modifiers) @_by (identifier . (_) @import.all))
  (#match? @_by "@_exported") (#set! export) (#set! needs "@_exported"))
(import_declaration (identifier . (_) @import.all))
; A package's targets.
((call_expression (prefix_expression target: (simple_identifier) @_kind)
  (call_suffix (value_arguments . (value_argument value: (line_string_literal . (line_str_text) @import.unnamed .)))))
  (#any-of? @_kind "target" "executableTarget" "testTarget" "macro") (#set! needs "import PackageDescription"))

; Fields, parameters and variables

(enum_entry name: (simple_identifier) @bind.member) @statement
((protocol_property_declaration name: (pattern (simple_identifier) @bind.member) (type_annotation (_) @type .)) @statement)
(property_declaration name: (pattern . (simple_identifier) @bind.variable .) . (type_annotation (_) @type .) . value: (_)? @value) @statement
(property_declaration name: (pattern . (simple_identifier) @bind.variable .) . value: (_) @value) @statement
((property_declaration
    (modifiers (attribute . (user_type) @_by . (navigation_expression target: (simple_identifier) @type) @_key))
    name: (pattern . (simple_identifier) @bind.variable .)) @statement
  (#eq? @_by "Environment") (#match? @_key "\\.self$") (#set! needs "@Environment"))
(property_declaration name: (pattern . (simple_identifier) @bind.variable .)) @statement
(property_declaration name: (pattern (pattern)) @bind.variable . value: (_) @value) @statement

(_ (parameter external_name: (_)? @label name: (simple_identifier) @bind.parameter (_) @type .)
  . default_value: _ @default @value)
((parameter external_name: (_)? @label name: (simple_identifier) @bind.parameter (_) @type . "...")
  (#set! variadic) (#set! container "Array") (#set! needs "..."))
(parameter external_name: (_)? @label name: (simple_identifier) @bind.parameter (_) @type .)
((enum_type_parameters (simple_identifier) @label . name: (_) @type @bind.parameter) (#set! unnamed))
((enum_type_parameters name: (_) @type @bind.parameter) (#set! unnamed))
((function_type params: (tuple_type (tuple_type_item (_) @type .) @bind.parameter)) (#set! unnamed))
(lambda_parameter name: (simple_identifier) @bind.parameter (_) @type .)
(lambda_parameter name: (simple_identifier) @bind.parameter)
((lambda_literal !type "{" @bind.parameter) (#set! name "$0") (#set! optional) (#set! hoisted) (#set! needs "$0"))
((lambda_literal !type "}" @bind.parameter) (#set! name "$1") (#set! optional) (#set! hoisted) (#set! needs "$1"))
(capture_list_item name: (simple_identifier) @bind.variable value: (_) @value)
((property_declaration (type_annotation (_) @type .) (_ [(computed_setter) (willset_clause)] @bind.variable))
  (#set! name "newValue") (#set! early) (#set! needs "newValue"))
((property_declaration (type_annotation (_) @type .) (_ (didset_clause) @bind.variable))
  (#set! name "oldValue") (#set! early) (#set! needs "oldValue"))
([(computed_setter (simple_identifier) @bind.variable) (willset_clause (simple_identifier) @bind.variable)
  (didset_clause (simple_identifier) @bind.variable)])
((catch_block !error (catch_keyword) @bind.variable) (#set! name "error"))

; The parts of a condition are siblings: `if let a = b, case .c(let d) = e`.
(_ (value_binding_pattern) . bound_identifier: (_) @bind.variable . (type_annotation (_) @type .) . "=" . (_) @value)
(_ (value_binding_pattern) . bound_identifier: (_) @bind.variable . "=" . (_) @value)
((for_statement item: (_) @bind.variable collection: (_) @value) (#set! via "next"))
(pattern (pattern) @bind.variable . "as" . (_) @type)
(switch_statement expr: (_) @value (switch_entry (switch_pattern (pattern) @bind.variable)))
((_ "case" (simple_identifier) . "(" @bind.variable . (pattern) . ")" . "=" . (_) @value) (#set! needs "case "))
((_ condition: (pattern) @bind.variable) (#set! early))
(catch_block error: (pattern) @bind.variable)

(pattern "as") @form.opaque
(pattern "is") @form.opaque
(pattern (simple_identifier) @name . "(") @form.variant
(pattern "." . (simple_identifier) .) @form.opaque
(pattern . (value_binding_pattern)? . "(") @form.tuple
(pattern [(simple_identifier) (pattern)] @value .) @form.same
(pattern [(value_binding_pattern) (user_type)] @form.absent)
(pattern (simple_identifier) @form.absent . ":")
(wildcard_pattern) @form.opaque
((_ "case" (simple_identifier) @name . "(" @form.variant . (pattern) @argument) (#set! needs "case "))
