; Types

(class_declaration name: (_) @name body: (_) @body) @scope.class
(record_declaration name: (_) @name body: (_) @body) @scope.class
(interface_declaration name: (_) @name body: (_) @body) @scope.interface
(annotation_type_declaration name: (_) @name body: (_) @body) @scope.interface
(enum_declaration name: (_) @name body: (_) @body) @scope.enum
(object_creation_expression type: (_) @base (class_body) @scope.object)
(enum_declaration name: (_) @base body: (enum_body (enum_constant body: (_) @scope.object)))

(superclass (_) @base.extends)
(extends_interfaces (type_list (_) @base.extends))
(super_interfaces (type_list (_) @base.implements))
(type_parameter (type_identifier) @bind.generic (type_bound (_)+ @type)?)

; Functions

(method_declaration type: (_) @returns name: (_) @name body: (_)? @body) @scope.function
(annotation_type_element_declaration type: (_) @returns name: (_) @name) @scope.function
(record_declaration parameters: (formal_parameters
  (formal_parameter type: (_) @returns name: (_) @name @body) @scope.function))
((constructor_declaration name: (_) @name body: (_) @body) @scope.function (#set! name "<init>"))
((lambda_expression body: (_) @body) @scope.function (#set! transparent))
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)
 (switch_block) (switch_rule)] @scope.block

(_ (modifiers ["public" "protected"]) name: (_) @mark.public)
(field_declaration (modifiers ["public" "protected"])) @mark.public
(record_declaration parameters: (formal_parameters (formal_parameter name: (_) @mark.public)))
(method_declaration (modifiers "static") name: (_) @mark.static)
(method_declaration (modifiers "private") name: (_) @mark.final @_name)
((class_declaration (modifiers "abstract") name: (_) @mark.abstract) (#set! needs "abstract"))
((method_declaration (modifiers "static") name: (_) @mark.entry) (#eq? @mark.entry "main"))
((method_declaration (modifiers (_ name: (_) @_by)) name: (_) @mark.test)
  (#match? @_by "Test(Factory|Template)?$") (#set! needs "Test"))

; Imports

(import_declaration (_) @import.open (asterisk))
(import_declaration [(identifier) (scoped_identifier)] @import.path)
((import_declaration (scoped_identifier name: (_) @name) @form.path) (#set! absolute))
(package_declaration [(identifier) (scoped_identifier)] @note.package)

; Fields, parameters and variables

((record_declaration parameters: (formal_parameters (formal_parameter type: (_) @type name: (_) @bind.member)))
  (#set! unlisted))
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @bind.member value: (_)? @value)) @statement
(constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @bind.member value: (_)? @value)) @statement
(enum_constant name: (_) @bind.member body: (_)? @value) @statement

; The getters that Lombok generates
((class_declaration (modifiers (_ name: (_) @_by)) body: (class_body
    (field_declaration type: (_) @returns declarator: (variable_declarator name: (_) @name) @bind.member) @statement))
  (#match? @_by "^(lombok\\.)?(Data|Value|Getter)$") (#not-match? @statement "^[^=]*\\bstatic\\s") (#eq? @returns "boolean")
  (#set! spelled "is{^}") (#set! typed) (#set! generated) (#set! needs "lombok"))
((field_declaration (modifiers (_ name: (_) @_by)) type: (_) @returns
    declarator: (variable_declarator name: (_) @name) @bind.member) @statement
  (#match? @_by "^(lombok\\.)?Getter$") (#eq? @returns "boolean")
  (#set! spelled "is{^}") (#set! typed) (#set! generated) (#set! needs "lombok"))
((class_declaration (modifiers (_ name: (_) @_by)) body: (class_body
    (field_declaration type: (_) @returns declarator: (variable_declarator name: (_) @name) @bind.member) @statement))
  (#match? @_by "^(lombok\\.)?(Data|Value|Getter)$") (#not-match? @statement "^[^=]*\\bstatic\\s")
  (#set! spelled "get{^}") (#set! typed) (#set! generated) (#set! needs "lombok"))
((field_declaration (modifiers (_ name: (_) @_by)) type: (_) @returns
    declarator: (variable_declarator name: (_) @name) @bind.member) @statement
  (#match? @_by "^(lombok\\.)?Getter$")
  (#set! spelled "get{^}") (#set! typed) (#set! generated) (#set! needs "lombok"))

((formal_parameter type: (_) @type name: (_) @bind.parameter dimensions: (_)) (#set! container "Array"))
(formal_parameter type: (_) @type name: (_) @bind.parameter)
((spread_parameter (_) @type . (variable_declarator name: (_) @bind.parameter))
  (#set! variadic) (#set! container "Array"))
(lambda_expression parameters: (identifier) @bind.parameter)
(inferred_parameters (identifier) @bind.parameter)

((local_variable_declaration type: (_) @_type declarator: (variable_declarator name: (_) @bind.variable value: (_) @value))
  (#eq? @_type "var"))
((enhanced_for_statement type: (_) @_type name: (_) @bind.variable value: (_) @value)
  (#eq? @_type "var") (#set! via "iterator next"))
((resource type: (_) @_type name: (_) @bind.variable value: (_) @value) (#eq? @_type "var"))
((local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @bind.variable dimensions: (_)))
  (#set! container "Array"))
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @bind.variable value: (_)? @value))
(enhanced_for_statement type: (_) @type name: (_) @bind.variable)
(resource type: (_) @type name: (_) @bind.variable)
(catch_formal_parameter (catch_type) @type name: (_) @bind.variable)
(instanceof_expression right: (_) @type name: (_) @bind.variable)
(type_pattern (_) @type . (identifier) @bind.variable)
(record_pattern_component (_) @type . (identifier) @bind.variable)

; Expressions

((method_invocation object: (_) @object name: (_) @name @form.member))
((method_invocation name: (_) @callee arguments: (_) @arguments) @form.call (#set! wants "function"))
(explicit_constructor_invocation constructor: (this) @form.constructor)
(explicit_constructor_invocation constructor: (_) @callee arguments: (_) @arguments) @form.call
(object_creation_expression type: (_) @callee arguments: (_) @arguments) @form.new
(field_access object: (_) @type field: (this)) @form.cast
((field_access object: (_) @object field: (_) @name) @form.member (#set! wants "value"))
((method_reference . (_) @object (identifier) @name .) @form.member (#set! wants "function"))
(switch_expression condition: (_) @object body: (switch_block (_ (switch_label (identifier) @name @form.member))))
(array_access array: (_) @object) @form.index
(this) @form.self
(super) @form.super
(cast_expression type: (_) @type) @form.cast
(parenthesized_expression (_) @value) @form.same
(assignment_expression left: (_) @value) @form.same
(update_expression (_) @value) @form.same
(ternary_expression consequence: (_) @value alternative: (_) @value) @form.either
((binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"]) @form.literal (#set! name "Bool"))
((instanceof_expression) @form.literal (#set! name "Bool"))
(binary_expression) @form.wider
(unary_expression operand: (_) @value) @form.same
((decimal_integer_literal) @form.literal (#match? @form.literal "[lL]$") (#set! name "Wide"))
((array_creation_expression type: (_) @type) @form.literal (#set! name "Array"))
((class_literal (_) @type) @form.literal (#set! name "Class") (#set! names_type))

((scoped_type_identifier . (_) @object (type_identifier) @name .) @form.member (#set! type) (#set! wants "type"))
((generic_type . (_) @object (type_arguments) @arguments) @form.index (#set! generic))
((array_type element: (_) @type) @form.library (#set! name "Array"))
(annotated_type (_) @value .) @form.same
(wildcard [(type_identifier) (generic_type) (scoped_type_identifier) (array_type)] @value) @form.same
(catch_type) @form.either
((integral_type "char") @form.library (#set! name "Char"))
((integral_type "long") @form.library (#set! name "Wide"))
((integral_type "int") @form.library (#set! name "Int"))
((integral_type) @form.library (#set! name "Small"))
((floating_point_type) @form.library (#set! name "Real"))
((boolean_type) @form.library (#set! name "Bool"))

; Sites and notes

((type_identifier) @site.none (#eq? @site.none "var"))
((type_identifier) @site.type (#set! wants "type"))
((marker_annotation name: (_) @site.decorator) (#set! wants "type"))
((annotation name: (_) @site.decorator) (#set! wants "type"))
((primary_expression/identifier) @site.use (#set! wants "value"))
((assignment_expression left: (identifier) @site.use) (#set! wants "value"))

(return_statement (_) @note.return)
(lambda_expression body: (expression) @note.return)
(assignment_expression left: (_) @value right: (lambda_expression) @note.expected)
(assignment_expression left: (_) @note.write)
(update_expression (_) @note.write)
; A switch that gives a value must be exhaustive, unless it has a default.
(block (switch_expression body: (switch_block
  (_ (switch_label [(identifier) @note.case (field_access) @note.case (pattern (type_pattern . (_) @note.case))])))))
[(line_comment) (block_comment)] @note.comment
