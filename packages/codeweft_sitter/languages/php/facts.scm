; Namespaces and types. A trait is a class that those who use it extend.

(namespace_definition name: (_) @note.package !body)
(namespace_definition name: (_) @name body: (_) @body) @scope.namespace
(class_declaration name: (_) @name body: (_) @body) @scope.class
(trait_declaration name: (_) @name body: (_) @body) @scope.class
[(class_declaration (abstract_modifier) name: (_) @mark.abstract) (trait_declaration name: (_) @mark.abstract)]
(interface_declaration name: (_) @name body: (_) @body) @scope.interface
(enum_declaration name: (_) @name body: (_) @body) @scope.enum
(anonymous_class body: (_) @body) @scope.object

(base_clause (_) @base.extends)
(class_interface_clause (_) @base.implements)
((use_declaration [(name) (qualified_name)] @base.extends) (#set! first))

; Functions

((function_definition name: (_) @name return_type: (_)? @returns body: (_) @body) @scope.function (#set! hoisted))
(method_declaration name: (_) @name return_type: (_)? @returns body: (_)? @body) @scope.function
((anonymous_function return_type: (_)? @returns body: (_) @body) @scope.function (#set! transparent))
((arrow_function return_type: (_)? @returns body: (_) @body) @scope.function (#set! transparent))
((property_hook) @scope.function (#set! transparent))

((declaration_list (_ (visibility_modifier) @_seen) @mark.private) (#eq? @_seen "private"))
((property_promotion_parameter (visibility_modifier) @_seen) @mark.private (#eq? @_seen "private"))
((method_declaration (visibility_modifier) @_seen) @mark.final (#eq? @_seen "private"))
(method_declaration (static_modifier) name: (_) @mark.static)
(property_declaration (static_modifier)) @mark.static
((method_declaration attributes: (_) @_by) @mark.test (#match? @_by "\\bTest\\b") (#set! needs "Test"))
(((comment) @_doc . (method_declaration) @mark.test) (#match? @_doc "@test\\b") (#set! needs "@test"))

; Imports

(namespace_use_clause . (_) @import.path alias: (_)? @alias)
(namespace_use_declaration (namespace_name) @value body: (_) @note.prefix)
((namespace_use_declaration (namespace_name (name) @name .) @form.path) (#set! absolute))
((namespace_use_clause . [(name) @form.path (qualified_name (name) @name) @form.path]) (#set! absolute))
([(require_expression [(string) (encapsed_string)] @import.module)
  (require_once_expression [(string) (encapsed_string)] @import.module)
  (include_expression [(string) (encapsed_string)] @import.module)
  (include_once_expression [(string) (encapsed_string)] @import.module)]
  (#not-match? @import.module "[$]"))
([(require_expression (binary_expression left: (name) @_here right: [(string) (encapsed_string)] @import.module))
  (require_once_expression (binary_expression left: (name) @_here right: [(string) (encapsed_string)] @import.module))
  (include_expression (binary_expression left: (name) @_here right: [(string) (encapsed_string)] @import.module))
  (include_once_expression (binary_expression left: (name) @_here right: [(string) (encapsed_string)] @import.module))]
  (#eq? @_here "__DIR__") (#not-match? @import.module "[$]"))

; Members, parameters and variables

((property_declaration type: (_)? @type (property_element name: (variable_name (name) @bind.member)
  default_value: [(string) (encapsed_string)] @value)) @statement (#eq? @bind.member "table") (#set! needs "$table"))
((property_declaration type: (_)? @type (property_element name: (variable_name (name) @bind.member))) @statement (#set! empty))
(property_promotion_parameter type: (_)? @type name: (variable_name (name) @bind.member)) @statement
(declaration_list (const_declaration (const_element . (name) @bind.member (_) @value)) @statement)
(enum_declaration_list (const_declaration (const_element . (name) @bind.member (_) @value)) @statement)
(const_declaration (const_element . (name) @bind.variable (_) @value)) @statement
(enum_case name: (_) @bind.member) @statement
((assignment_expression left: (member_access_expression object: (variable_name) @object name: (name) @bind.member) right: (_) @value)
  (#eq? @object "$this") (#set! inheritable))
; Eloquent reads an accessor under another name.
((method_declaration name: (_) @bind.member return_type: (_) @_type) @value
  (#eq? @_type "Attribute") (#match? @bind.member "[A-Z]") (#set! spelled "{snake}") (#set! needs "Casts"))
((method_declaration name: (_) @mark.property return_type: (_) @_type) (#eq? @_type "Attribute") (#set! needs "Casts"))

(simple_parameter type: (_)? @type name: (_) @bind.parameter default_value: (_)? @default)
(property_promotion_parameter type: (_)? @type name: (_) @bind.parameter default_value: (_)? @default)
((variadic_parameter type: (_)? @type name: (_) @bind.parameter) (#set! variadic) (#set! container "Elements"))

((assignment_expression left: [(variable_name) (list_literal)] @bind.variable right: (_) @value) (#set! unlisted))
((reference_assignment_expression left: (variable_name) @bind.variable right: (_) @value) (#set! unlisted))
((augmented_assignment_expression left: (variable_name) @bind.variable operator: "??=") @value (#set! unlisted))
((foreach_statement . (_) @value "as" .
    [(variable_name) @bind.variable (list_literal) @bind.variable (by_ref (_) @bind.variable) (pair (_) @bind.variable .)])
  (#set! via "getIterator? __element") (#set! unlisted))
((foreach_statement . (_) @value "as" . (pair . (_) @bind.variable)) (#set! via "__key") (#set! unlisted))
((catch_clause type: (_) @type name: (_) @bind.variable) (#set! unlisted))
((static_variable_declaration name: (_) @bind.variable) (#set! unlisted))
((global_declaration (variable_name) @bind.variable) (#set! unlisted))
(list_literal) @form.tuple
(by_ref (_) @value) @form.same

((_ condition: (parenthesized_expression [
    (binary_expression left: (variable_name) @bind.narrowing operator: "instanceof" right: (_) @type)
    (binary_expression left: (binary_expression left: (variable_name) @bind.narrowing operator: "instanceof" right: (_) @type) operator: "&&")])
  body: (_) @within) (#set! needs "instanceof"))
((binary_expression left: (binary_expression left: (variable_name) @bind.narrowing operator: "instanceof" right: (_) @type)
  operator: "&&" right: (_) @within) (#set! needs "instanceof"))
((conditional_expression condition: (binary_expression left: (variable_name) @bind.narrowing operator: "instanceof" right: (_) @type)
  body: (_) @within) (#set! needs "instanceof"))
((if_statement condition: (parenthesized_expression (unary_op_expression operator: "!" argument: [
    (binary_expression left: (variable_name) @bind.narrowing operator: "instanceof" right: (_) @type)
    (parenthesized_expression (binary_expression left: (variable_name) @bind.narrowing operator: "instanceof" right: (_) @type))]))
  body: (compound_statement [(return_statement) (continue_statement) (expression_statement (throw_expression))] .)) @after
  (#set! needs "instanceof"))

; Expressions

((variable_name) @form.self (#eq? @form.self "$this"))
((relative_scope) @form.super (#eq? @form.super "parent"))
((relative_scope) @form.self (#set! type))
([(named_type (name) @form.self) (object_creation_expression (name) @form.self) (binary_expression right: (name) @form.self)]
  (#any-of? @form.self "self" "static") (#set! type))
(qualified_name (name) @name) @form.path

; A container gives an instance of the class that it is asked for.
((function_call_expression function: (name) @callee
    arguments: (arguments . (argument (class_constant_access_expression) @type)) @arguments) @form.call
  (#any-of? @callee "app" "resolve") (#match? @type "::class$") (#set! wants "function") (#set! needs "::class"))
((_ . (_) @_container name: (name) @callee
    arguments: (arguments . (argument (class_constant_access_expression) @type)) @arguments) @form.call
  (#match? @_container "(?i)(\\bapp|container)(\\(\\))?$") (#any-of? @callee "make" "get") (#match? @type "::class$")
  (#set! wants "function") (#set! needs "::class"))
((function_call_expression function: [(name) (qualified_name)] @callee arguments: (_) @arguments) @form.call (#set! wants "function"))
(function_call_expression function: (_) @callee arguments: (_) @arguments) @form.call
[(member_call_expression object: (_) @object name: (name) @name @form.member)
 (nullsafe_member_call_expression object: (_) @object name: (name) @name @form.member)
 (scoped_call_expression scope: (_) @object name: (name) @name @form.member)]
([(member_call_expression name: (name) @callee arguments: (_) @arguments)
  (nullsafe_member_call_expression name: (name) @callee arguments: (_) @arguments)
  (scoped_call_expression name: (name) @callee arguments: (_) @arguments)] @form.call (#set! wants "function"))
(object_creation_expression (anonymous_class) @value) @form.same
((object_creation_expression . [(name) (qualified_name)] @callee (arguments)? @arguments) @form.new (#set! wants "type"))
(object_creation_expression . (_) @callee (arguments)? @arguments) @form.new
((class_constant_access_expression . (_) @value . (name) @_word) @form.same (#eq? @_word "class") (#set! needs "::class"))
([(member_access_expression object: (_) @object name: (name) @name)
  (nullsafe_member_access_expression object: (_) @object name: (name) @name)
  (scoped_property_access_expression scope: (_) @object name: (variable_name (name) @name))
  (class_constant_access_expression . (_) @object . (name) @name)] @form.member (#set! wants "value"))
; A callable written as `[$this, 'name']` or `[Type::class, 'name']`.
((array_creation_expression . (array_element_initializer . [(variable_name) (class_constant_access_expression)] @object .)
    . (array_element_initializer . (string . (string_content) @name @form.member .) .) .)
  (#match? @object "^[$]this$|::class$") (#match? @name "^\\w+$") (#set! wants "function"))

(argument (_) @value .) @form.same
(array_element_initializer (_) @value .) @form.same
((array_creation_expression) @form.container (#set! name "Elements"))
(subscript_expression . (_) @object) @form.index
(parenthesized_expression (_) @value) @form.same
(clone_expression (_) @value) @form.same
(error_suppression_expression (_) @value) @form.same
(assignment_expression right: (_) @value) @form.same
(augmented_assignment_expression left: (_) @value operator: "??=" right: (_) @value) @form.either
(binary_expression left: (_) @value operator: "??" right: (_) @value) @form.either
(conditional_expression condition: (_) @value !body alternative: (_) @value) @form.either
(conditional_expression body: (_) @value alternative: (_) @value) @form.either

(named_type (_) @value) @form.same
(optional_type (_) @value) @form.same
[(union_type) (intersection_type) (type_list)] @form.either
((primitive_type) @form.null (#any-of? @form.null "null" "false" "string" "int" "float" "bool"))

; Sites and notes

((named_type [(name) (qualified_name)] @site.type) (#set! wants "type"))
((binary_expression operator: "instanceof" right: [(name) (qualified_name)] @site.type) (#set! wants "type"))
((attribute . (_) @site.decorator) (#set! wants "type"))
([(scoped_call_expression scope: [(name) (qualified_name)] @site.use)
  (scoped_property_access_expression scope: [(name) (qualified_name)] @site.use)
  (class_constant_access_expression . [(name) (qualified_name)] @site.use)] (#set! wants "type"))
(namespace_use_declaration (namespace_name) @site.none)
((primary_expression/name) @site.use (#set! wants "value"))

(return_statement (_) @note.return)
(arrow_function body: (_) @note.return)
((yield_expression (array_element_initializer) @note.yield) (#set! name "Elements"))
(assignment_expression left: (_) @note.write)
(augmented_assignment_expression left: (_) @note.write)
(update_expression (_) @note.write)
(case_statement value: (_) @note.case)
(match_condition_list (_) @note.case)
(comment) @note.comment
