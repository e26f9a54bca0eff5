; Namespaces and types

(namespace_declaration name: (_) @name body: (_) @body) @scope.namespace
(file_scoped_namespace_declaration name: (_) @name ";" @body) @scope.namespace
([(class_declaration (modifier "partial") name: (_) @name (type_parameter_list)? @generics [(declaration_list) ";"] @body)
  (struct_declaration (modifier "partial") name: (_) @name (type_parameter_list)? @generics [(declaration_list) ";"] @body)
  (record_declaration (modifier "partial") name: (_) @name (type_parameter_list)? @generics [(declaration_list) ";"] @body)] @scope.class
  (#set! partial) (#set! needs "partial"))
((interface_declaration (modifier "partial") name: (_) @name (type_parameter_list)? @generics [(declaration_list) ";"] @body) @scope.interface
  (#set! partial) (#set! needs "partial"))
[(class_declaration name: (_) @name [(declaration_list) ";"] @body)
 (struct_declaration name: (_) @name [(declaration_list) ";"] @body)
 (record_declaration name: (_) @name [(declaration_list) ";"] @body)] @scope.class
(interface_declaration name: (_) @name [(declaration_list) ";"] @body) @scope.interface
(enum_declaration name: (_) @name body: (_) @body) @scope.enum
; What an extension block declares is a static member of its class too, as an extension method is.
((extension_declaration) @scope.block (#set! static) (#set! needs "extension"))
((extension_declaration (receiver_parameter type: (_) @object) (extension_body (property_declaration) @scope.extension))
  (#set! static) (#set! needs "extension"))

; A delegate is an alias of a function type.
(delegate_declaration name: (_) @name parameters: (_) @value) @scope.alias
(delegate_declaration type: (_) @returns parameters: (_) @parameters @form.signature)
(delegate_declaration parameters: (parameter_list (parameter type: (_) @value) @form.same))

(base_list [(identifier) (generic_name) (qualified_name)] @base.extends)
(primary_constructor_base_type type: (_) @base.extends)
(type_parameter name: (_) @bind.generic)
(type_parameter_constraints_clause . (identifier) @bind.generic (type_parameter_constraint type: (_) @type))

; Functions

((method_declaration returns: (_) @returns name: (_) @name
    parameters: (parameter_list . (parameter (modifier) @_this type: (_) @object)) body: (_)? @body) @scope.function
  (#eq? @_this "this") (#set! also) (#set! needs "this "))
((extension_declaration (receiver_parameter type: (_) @object)
    (extension_body (method_declaration returns: (_) @returns name: (_) @name body: (_)? @body) @scope.function))
  (#set! also) (#set! transparent) (#set! needs "extension"))
(method_declaration returns: (_) @returns name: (_) @name body: (_)? @body) @scope.function
(local_function_statement type: (_) @returns name: (_) @name body: (_)? @body) @scope.function
((constructor_declaration (modifier "static") name: (_) @name body: (_) @body) @scope.function (#set! name "<static>"))
((constructor_declaration name: (_) @name body: (_)? @body) @scope.function (#set! name "<init>"))
([(class_declaration name: (_) @name (parameter_list) @scope.function [(declaration_list) ";"] @body)
  (struct_declaration name: (_) @name (parameter_list) @scope.function [(declaration_list) ";"] @body)
  (record_declaration name: (_) @name (parameter_list) @scope.function [(declaration_list) ";"] @body)] (#set! name "<init>"))
((destructor_declaration "~" @name body: (_) @body) @scope.function)
((indexer_declaration type: (_) @returns "this" @name [(accessor_list) (arrow_expression_clause)] @body) @scope.function
  (#set! name "__index"))
(operator_declaration type: (_) @returns operator: _ @name body: (_)? @body) @scope.function
(conversion_operator_declaration "operator" @name type: (_) @returns body: (_)? @body) @scope.function
((lambda_expression body: (_) @body) @scope.function (#set! transparent))
((anonymous_method_expression (block) @body) @scope.function (#set! transparent))
((property_declaration type: (_) @returns accessors: (accessor_list (accessor_declaration name: "get" body: (_) @body) @scope.function))
  (#set! transparent))
[(block) (accessor_declaration) (for_statement) (foreach_statement) (catch_clause) (using_statement)
 (fixed_statement) (switch_body) (switch_expression_arm) (query_expression) (arrow_expression_clause)] @scope.block

(declaration_list (_ (modifier ["public" "protected"])) @mark.public)
(compilation_unit (_ (modifier "public")) @mark.public)
(file_scoped_namespace_declaration (_ (modifier "public")) @mark.public)
(extension_body (_ (modifier "public")) @mark.public)
(_ (modifier "public") (parameter_list) @mark.public)
(record_declaration (parameter_list (parameter name: (_) @mark.public)))
(record_declaration (parameter_list (parameter name: (_) @mark.property)))
([(class_declaration (parameter_list (parameter name: (_) @mark.field)))
  (struct_declaration (parameter_list (parameter name: (_) @mark.field)))
  (record_declaration (parameter_list (parameter name: (_) @mark.field)))])
(property_declaration name: (_) @mark.property)
(property_declaration name: (_) @mark.readonly
  [(arrow_expression_clause) (accessor_list . (accessor_declaration name: "get") .)])
(declaration_list (_ (modifier ["static" "const"])) @mark.static)
((class_declaration (modifier "abstract") name: (_) @mark.abstract) (#set! needs "abstract"))
((record_declaration (modifier "abstract") name: (_) @mark.abstract) (#set! needs "abstract"))
((property_declaration (modifier "required") name: (_) @mark.required) (#set! needs "required"))
(declaration_list (_ (modifier ["virtual" "abstract" "override"])) @mark.virtual)
((declaration_list (_ (modifier "private")) @mark.private) (#not-match? @mark.private "^private protected"))
(extension_body (_ (modifier "private")) @mark.local)
(class_declaration body: (declaration_list
  [(method_declaration . returns: (_)) (constructor_declaration . name: (_))] @mark.private))
(global_statement (local_function_statement) @mark.local)
((class_declaration (modifier "file")) @mark.local (#set! needs "file "))
((method_declaration (modifier "static") name: (_) @mark.entry) (#eq? @mark.entry "Main"))
((method_declaration (attribute_list (attribute name: (_) @_by))) @mark.test
  (#match? @_by "(Fact|Theory|\\bTest|TestCase|TestCaseSource|TestMethod)(Attribute)?$"))

; Imports. Those at the top of a file do not see each other.

((using_directive "global" name: (_) @alias [(identifier) (qualified_name)] @import.path .) (#set! export))
((using_directive "global" !name (_) @import.open) (#set! export))
(using_directive name: (_) @alias [(identifier) (qualified_name)] @import.path .)
(using_directive !name (_) @import.open)
((compilation_unit (using_directive [(identifier) @form.path (qualified_name name: (identifier) @name) @form.path] . ";"))
  (#set! absolute))
(using_directive name: (_) @name [(generic_name) (qualified_name name: (generic_name)) (tuple_type) (array_type)] @value)
  @scope.alias

; Members, parameters and variables

(field_declaration (variable_declaration type: (_) @type
  (variable_declarator name: (_) @bind.member ("=" . (_) @value)?))) @statement
(event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @bind.member))) @statement
((extension_body (property_declaration type: (_) @type name: (_) @bind.member) @statement) (#set! also) (#set! needs "extension"))
(property_declaration type: (_) @type name: (_) @bind.member value: (_)? @value) @statement
(event_declaration type: (_) @type name: (_) @bind.member) @statement
(enum_member_declaration name: (_) @bind.member) @statement
((property_declaration type: (_) @type accessors: (accessor_list (accessor_declaration name: ["set" "init"] @bind.variable body: (_))))
  (#set! name "value"))
((receiver_parameter type: (_) @type name: (_) @bind.variable) (#set! inner) (#set! unlisted))

((extension_declaration (receiver_parameter type: (_) @type name: (_))
    (extension_body (method_declaration parameters: (_) @bind.receiver) @_method))
  (#not-match? @_method "^(\\[.*\\]\\s*)*[\\w\\s]*\\bstatic\\b") (#set! unnamed) (#set! needs "extension"))
((parameter (modifier) @_this type: (_) @type name: (_) @bind.receiver) (#eq? @_this "this") (#set! needs "this "))
(parameter type: (_)? @type name: (_) @bind.parameter "=" (_) @default)
(parameter type: (_)? @type name: (_) @bind.parameter)
((parameter_list
    type: [(array_type type: (_) @type) (nullable_type type: (array_type type: (_) @type)) (generic_name (type_argument_list (_) @type))]
    name: (_) @bind.parameter)
  (#set! variadic) (#set! container "Array") (#set! needs "params"))
(implicit_parameter) @bind.parameter

((variable_declaration type: (implicit_type) (variable_declarator name: (_) @bind.variable "=" . (_) @value)) (#set! unlisted))
((variable_declaration type: (_) @type (variable_declarator name: (_) @bind.variable ("=" . (_) @value)?)) (#set! unlisted))
((foreach_statement type: (implicit_type) left: (_) @bind.variable right: (_) @value) (#set! via "__element"))
(foreach_statement type: (_) @type left: (_) @bind.variable)
((foreach_statement left: (declaration_expression (parenthesized_variable_designation) @bind.variable) right: (_) @value)
  (#set! via "__element __parts?"))
((assignment_expression left: (declaration_expression (parenthesized_variable_designation) @bind.variable) right: (_) @value)
  (#set! via "__parts?") (#set! unlisted))
((declaration_expression type: (implicit_type) name: (_) @bind.variable) @value (#set! unlisted))
((declaration_expression type: (_) @type name: (_) @bind.variable) (#set! unlisted))
(catch_declaration type: (_) @type name: (_) @bind.variable)
((is_pattern_expression expression: (_) @value pattern: [
    (declaration_pattern type: (implicit_type) name: (_) @bind.variable)
    (recursive_pattern !type name: (_) @bind.variable)
    (negated_pattern (recursive_pattern !type name: (_) @bind.variable))])
  (#set! unlisted))
((declaration_pattern type: (_) @type name: (_) @bind.variable) (#set! unlisted))
((recursive_pattern type: (_)? @type name: (_) @bind.variable) (#set! unlisted))
(parenthesized_variable_designation) @form.tuple

((from_clause !type name: (_) @bind.variable "in" . (_) @value) (#set! via "__element"))
(from_clause type: (_) @type name: (_) @bind.variable)
((join_clause name: (_) @bind.variable "in" . (_) @value) (#set! via "__element"))
(let_clause name: (_) @bind.variable "=" . (_) @value)
(join_into_clause (identifier) @bind.variable)
(query_expression (identifier) @bind.variable)

; Expressions

((invocation_expression function: (identifier) @_word) @form.literal
  (#eq? @_word "nameof") (#set! name "String"))
((invocation_expression function: [(identifier) (generic_name)] @callee arguments: (_) @arguments) @form.call (#set! wants "term"))
((invocation_expression function: (_) @callee arguments: (_) @arguments) @form.call (#set! wants "callee"))
; Empty parentheses before an initializer say nothing.
((object_creation_expression type: (_) @callee arguments: (_) @_none initializer: (_)) @form.new
  (#eq? @_none "()") (#set! wants "type"))
(implicit_object_creation_expression "new" @callee (argument_list) @_none (initializer_expression)
  (#eq? @_none "()")) @form.new
((object_creation_expression type: (_) @callee arguments: (_)? @arguments) @form.new (#set! wants "type"))
(implicit_object_creation_expression "new" @callee (argument_list) @arguments) @form.new
((implicit_object_creation_expression "new" @form.expected) @value (#set! type))
(declaration_expression type: (implicit_type)) @form.expected @value
(declaration_expression type: (_) @type) @form.cast
(constructor_initializer ["this" "base"] @callee (argument_list) @arguments) @form.call
(constructor_initializer "this" @form.constructor)
"this" @form.self
"base" @form.super
(argument name: (_) @name (_) @value .) @form.labelled
(argument (_) @value .) @form.same

(member_access_expression expression: _ @object name: (identifier) @name) @form.member
(member_access_expression expression: _ @object name: (generic_name (identifier) @name @form.member))
(member_access_expression name: (generic_name) @value) @form.same
((generic_name . (identifier) @object (type_argument_list) @arguments) @form.index (#set! generic))
(element_access_expression expression: _ @object subscript: (bracketed_argument_list . (argument (range_expression))) @_range) @form.opaque
(element_access_expression expression: _ @object subscript: (_) @arguments) @form.index
((object_creation_expression initializer: (initializer_expression (assignment_expression left: (identifier) @name @form.member))) @object)
((implicit_object_creation_expression (initializer_expression (assignment_expression left: (identifier) @name @form.member))) @object)
(with_expression . (_) @object (with_initializer . (identifier) @name @form.member))

((await_expression (_) @value) @form.same (#set! via "__await"))
(cast_expression type: (_) @type) @form.cast
(as_expression right: (_) @type) @form.cast
(default_expression type: (_) @type) @form.cast
(array_creation_expression type: (_) @type) @form.cast
((implicit_array_creation_expression (initializer_expression . (_) @value)) @form.container (#set! name "Array"))
((query_expression (select_clause (_) @value) .) @form.container (#set! name "IQueryable"))
((collection_expression) @form.literal (#set! name "Collected"))
(tuple_expression) @form.tuple
(parenthesized_expression (_) @value) @form.same
(checked_expression (_) @value) @form.same
(ref_expression (_) @value) @form.same
(with_expression . (_) @value) @form.same
(arrow_expression_clause (_) @value) @form.same
(assignment_expression left: (_) @value) @form.same
(postfix_unary_expression (_) @value) @form.same
(prefix_unary_expression ["!" "-" "+" "~" "++" "--"] (_) @value) @form.same
(conditional_expression consequence: (_) @value alternative: (_) @value) @form.either
(binary_expression left: (_) @value operator: "??" right: (_) @value) @form.either
((binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"]) @form.literal (#set! name "Boolean"))
(binary_expression) @form.wider
((integer_literal) @form.literal (#match? @form.literal "[lL]") (#set! name "Int64"))
((real_literal) @form.literal (#match? @form.literal "[fF]$") (#set! name "Single"))
((real_literal) @form.literal (#match? @form.literal "[mM]$") (#set! name "Decimal"))

; Types

((attribute name: [(identifier) @form.path (qualified_name name: (identifier) @name) @form.path])
  (#not-match? @form.path "Attribute$") (#set! suffix "Attribute"))
((qualified_name qualifier: (_) @object name: (identifier) @name) @form.member (#set! type) (#set! wants "type"))
((qualified_name qualifier: (_) @object name: (generic_name (identifier) @name @form.member)) (#set! type) (#set! wants "type"))
(qualified_name name: (generic_name) @value) @form.same
((alias_qualified_name name: (identifier) @name) @form.path (#set! absolute) (#set! wants "type") (#set! needs "::"))
((array_type type: (_) @type) @form.library (#set! name "Array"))
(nullable_type type: (_) @value) @form.same
(ref_type type: (_) @value) @form.same
(scoped_type type: (_) @value) @form.same
(tuple_type) @form.tuple
(tuple_element type: (_) @value) @form.same
((type/identifier) @form.opaque (#eq? @form.opaque "dynamic"))
((predefined_type) @form.library (#eq? @form.library "object") (#set! name "Object"))
((predefined_type) @form.library (#eq? @form.library "string") (#set! name "String"))
((predefined_type) @form.library (#eq? @form.library "bool") (#set! name "Boolean"))
((predefined_type) @form.library (#eq? @form.library "char") (#set! name "Char"))
((predefined_type) @form.library (#eq? @form.library "byte") (#set! name "Byte"))
((predefined_type) @form.library (#eq? @form.library "sbyte") (#set! name "SByte"))
((predefined_type) @form.library (#eq? @form.library "short") (#set! name "Int16"))
((predefined_type) @form.library (#eq? @form.library "ushort") (#set! name "UInt16"))
((predefined_type) @form.library (#eq? @form.library "int") (#set! name "Int32"))
((predefined_type) @form.library (#eq? @form.library "uint") (#set! name "UInt32"))
((predefined_type) @form.library (#eq? @form.library "long") (#set! name "Int64"))
((predefined_type) @form.library (#eq? @form.library "ulong") (#set! name "UInt64"))
((predefined_type) @form.library (#eq? @form.library "float") (#set! name "Single"))
((predefined_type) @form.library (#eq? @form.library "double") (#set! name "Double"))
((predefined_type) @form.library (#eq? @form.library "decimal") (#set! name "Decimal"))

; Sites and notes

((invocation_expression function: (identifier) @site.none) (#eq? @site.none "nameof"))
(using_directive (qualified_name qualifier: (_) @site.none))
(namespace_declaration name: (qualified_name qualifier: (_) @site.none))
(file_scoped_namespace_declaration name: (qualified_name qualifier: (_) @site.none))
((attribute name: (_) @site.decorator) (#set! wants "type"))
((type/identifier) @site.type (#set! wants "type"))
((type/generic_name (identifier) @site.type) (#set! wants "type"))
((qualified_name qualifier: (identifier) @site.type) (#set! wants "type"))
((member_access_expression expression: [(identifier) @site.use (generic_name (identifier) @site.use)]) (#set! wants "value"))
(lvalue_expression/identifier) @site.use
(assignment_expression left: (identifier) @site.use)
(generic_name (identifier) @site.use)

(global_statement) @note.script
(return_statement (_) @note.return)
((lambda_expression body: (_) @note.return) (#not-match? @note.return "^\\{"))
(accessor_declaration body: (arrow_expression_clause) @note.return)
(method_declaration body: (arrow_expression_clause) @note.return)
(local_function_statement body: (arrow_expression_clause) @note.return)
(assignment_expression left: (_) @value
  right: [(lambda_expression) (implicit_object_creation_expression)] @note.expected)
(assignment_expression left: (_) @note.write)
(postfix_unary_expression (_) @note.write ["++" "--"])
(prefix_unary_expression ["++" "--"] (_) @note.write)
(switch_section [(constant_pattern (_) @note.case) (declaration_pattern type: (_) @note.case)])
(switch_expression_arm . [(constant_pattern (_) @note.case) (declaration_pattern type: (_) @note.case)])
[(comment) (documentation_comment)] @note.comment
