; Scopes

(function_definition name: (_) @name return_type: (_)? @returns body: (_) @body) @scope.function
(lambda body: (_) @body) @scope.function
(class_definition name: (_) @name body: (_) @body) @scope.class
(type_alias_statement
  left: (type [(identifier) @name (generic_type (identifier) @name)])
  right: (_) @value) @scope.alias
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope.block

(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @base.extends))

; What decorators and bases say about a declaration

((decorated_definition (decorator (_) @_by) (function_definition name: (_) @mark.property))
  (#match? @_by "(property|\\.setter|\\.deleter|\\.getter)$"))
((decorated_definition (decorator (attribute) @_by) (function_definition name: (_) @mark.setter))
  (#match? @_by "\\.(setter|deleter)$"))
((decorated_definition (decorator (_) @_by) (function_definition name: (_) @mark.signature))
  (#match? @_by "(^|\\.)overload$") (#set! needs "overload"))
((decorated_definition (decorator (_) @_by) (function_definition name: (_) @mark.wrapped))
  (#match? @_by "(^|\\.)(async)?contextmanager$")
  (#set! name "ContextManager") (#set! via "__anext__? __next__?") (#set! needs "contextmanager"))
((function_definition "async") @mark.coroutine (#set! name "Awaitable") (#set! needs "async"))
((decorated_definition (decorator (_) @_by) (function_definition name: (_) @mark.fixture))
  (#match? @_by "^(\\w+\\.)?fixture\\b") (#set! needs "fixture"))
((decorated_definition (decorator (_) @_by) (function_definition name: (_) @mark.placeholder))
  (#match? @_by "(^|\\.)abstract\\w+$") (#set! needs "abstract"))
((function_definition name: (_) @mark.placeholder body: (_ (raise_statement) @_raises .))
  (#match? @_raises "^raise NotImplementedError") (#set! needs "NotImplementedError"))
((class_definition name: (_) @mark.interface superclasses: (argument_list (_) @_base))
  (#match? @_base "^(\\w+\\.)?Protocol\\b") (#set! needs "Protocol"))
((class_definition name: (_) @mark.enum superclasses: (argument_list (_) @_base))
  (#match? @_base "^(enum\\.)?(Int|Str)?(Enum|Flag)$"))

; Imports

(import_statement name: (dotted_name) @import.module)
(import_statement name: (dotted_name . (identifier) @import.root))
(import_statement name: (aliased_import name: (_) @import.whole alias: (_) @alias))
(import_from_statement module_name: (_) @import.all (wildcard_import))
(import_from_statement module_name: (_) @import.module)
(import_from_statement module_name: (_) @specifier name: (dotted_name) @import.name)
(import_from_statement module_name: (_) @specifier
  name: (aliased_import name: (_) @import.name alias: (_) @alias))

; Parameters

((parameters (identifier) @bind.receiver) (#eq? @bind.receiver "self"))
((parameters . (identifier) @bind.receiver) (#eq? @bind.receiver "cls") (#set! type))
((parameters . (comment) . (identifier) @bind.receiver) (#eq? @bind.receiver "cls") (#set! type))
((parameters . (typed_parameter . (identifier) @bind.receiver type: (_) @type))
  (#any-of? @bind.receiver "self" "cls"))
((function_definition name: (_) @_name parameters: (parameters (identifier) @bind.parameter))
  (#match? @_name "^test") (#set! injected "__anext__? __next__?") (#set! needs "def test"))
((decorated_definition (decorator (_) @_by)
    (function_definition parameters: (parameters (identifier) @bind.parameter)))
  (#match? @_by "^(\\w+\\.)?fixture\\b") (#set! injected "__anext__? __next__?") (#set! needs "fixture"))
(parameters (identifier) @bind.parameter)
(lambda_parameters (identifier) @bind.parameter)
(typed_parameter . (identifier) @bind.parameter type: (_) @type)
(default_parameter name: (_) @bind.parameter value: (_) @default)
(typed_default_parameter name: (_) @bind.parameter type: (_) @type value: (_) @default)
((typed_parameter (list_splat_pattern (identifier) @bind.parameter) type: (_) @type)
  (#set! variadic) (#set! container "tuple"))
((parameters (list_splat_pattern (identifier) @bind.parameter)) (#set! variadic) (#set! container "tuple"))
((lambda_parameters (list_splat_pattern (identifier) @bind.parameter)) (#set! variadic) (#set! container "tuple"))
((dictionary_splat_pattern (identifier) @bind.parameter) (#set! variadic) (#set! container "Keywords"))

(_ type_parameters: (type_parameter (type (identifier) @bind.generic)))
(_ type_parameters: (type_parameter (type (constrained_type . (type (identifier) @bind.generic) (type) @type))))
(type_alias_statement left: (type (generic_type (type_parameter (type (identifier) @bind.generic)))))

; Variables

(assignment left: (attribute object: (identifier) @object attribute: (_) @bind.member)
  type: (_)? @type right: (_)? @value) @statement
(pattern_list (attribute object: (identifier) @object attribute: (_) @bind.member))
((assignment left: (identifier) @bind.variable type: (_) @_as right: (_) @value) @statement
  (#match? @_as "(^|\\.)TypeAlias$") (#set! alias) (#set! needs "TypeAlias"))
((assignment left: (identifier) @bind.variable type: (_) @_as right: (_) @value) @statement
  (#match? @_as "(^|\\.)(Final|ClassVar)$"))
(assignment left: [(identifier) (pattern_list) (tuple_pattern) (list_pattern)] @bind.variable
  type: (_)? @type right: (_)? @value) @statement
(named_expression name: (_) @bind.variable value: (_) @value)
((for_statement left: (_) @bind.variable right: (_) @value)
  (#set! via "__aiter__? __iter__? __next__") (#set! unlisted))
((for_in_clause left: (_) @bind.variable right: (_) @value)
  (#set! via "__aiter__? __iter__? __next__") (#set! hoisted))
((with_statement "async" (with_clause (with_item (as_pattern . (_) @value (as_pattern_target (_) @bind.variable)))))
  (#set! via "__aenter__") (#set! unlisted))
((with_item (as_pattern . (_) @value (as_pattern_target (_) @bind.variable)))
  (#set! via "__enter__") (#set! unlisted))
((except_clause (as_pattern . [(identifier) (attribute)] @type (as_pattern_target (_) @bind.variable)))
  (#set! unlisted))
((as_pattern_target (_) @bind.variable) (#set! unlisted))
((case_pattern (dotted_name . (identifier) @bind.variable .)) (#set! unlisted))
((keyword_pattern (dotted_name . (identifier) @bind.variable .)) (#set! unlisted))
((case_pattern (as_pattern (identifier) @bind.variable)) (#set! unlisted))
((splat_pattern (identifier) @bind.variable) (#set! unlisted))
(global_statement (identifier) @note.outer)
(nonlocal_statement (identifier) @note.outer)

((if_statement
  condition: (call function: (identifier) @_test arguments: (argument_list . (identifier) @bind.narrowing . (_) @type))
  consequence: (_) @within) (#eq? @_test "isinstance"))
((elif_clause
  condition: (call function: (identifier) @_test arguments: (argument_list . (identifier) @bind.narrowing . (_) @type))
  consequence: (_) @within) (#eq? @_test "isinstance"))
((assert_statement
  . (call function: (identifier) @_test arguments: (argument_list . (identifier) @bind.narrowing . (_) @type)))
  (#eq? @_test "isinstance"))
((if_statement
  condition: (not_operator
    (call function: (identifier) @_test arguments: (argument_list . (identifier) @bind.narrowing . (_) @type)))
  consequence: (_ [(return_statement) (raise_statement) (continue_statement)] .)) @after
  (#eq? @_test "isinstance"))

; Expressions

((call function: (identifier) @_name arguments: (argument_list . (_) @label)) @form.super
  (#eq? @_name "super") (#match? @label "^_*[A-Z]\\w*$"))
((call function: (identifier) @_name) @form.super (#eq? @_name "super"))
((call function: (_) @_name arguments: (argument_list . (string (string_content) @name)
    (keyword_argument name: (_) @_bound value: (_) @type))) @form.variable
  (#match? @_name "(^|\\.)TypeVar$") (#eq? @_bound "bound") (#set! needs "TypeVar"))
((call function: (_) @_name arguments: (argument_list . (string (string_content) @name))) @form.variable
  (#match? @_name "(^|\\.)TypeVar$") (#set! needs "TypeVar"))
((call function: (_) @_name arguments: (argument_list . (_) @type)) @form.cast
  (#any-of? @_name "typing.cast" "t.cast") (#not-match? @type "^#") (#set! needs ".cast"))
(call function: (_) @callee arguments: (generator_expression)) @form.call
(call function: (_) @callee arguments: (argument_list) @arguments) @form.call
((attribute attribute: (_) @_name) @form.self (#eq? @_name "Self") (#set! type))
((type (identifier) @form.self) (#eq? @form.self "Self") (#set! type))
(attribute object: (_) @object attribute: (_) @name) @form.member
(member_type . (_) @object (identifier) @name) @form.member
(case_pattern (dotted_name . (identifier) @object . (identifier) @name .) @form.member)
((subscript value: (_) @_name) @form.opaque (#match? @_name "(^|\\.)Literal$") (#set! needs "Literal"))
((generic_type (identifier) @_name) @form.opaque (#eq? @_name "Literal"))
((subscript value: (_) @_name . subscript: (_) @value) @form.same (#match? @_name "(^|\\.)Annotated$")
  (#set! needs "Annotated"))
((generic_type (identifier) @_name (type_parameter . (_) @value)) @form.same (#eq? @_name "Annotated"))
((subscript value: (_) @_name subscript: (_) @value) @form.typeof (#match? @_name "^(type|(\\w+\\.)?Type)$")
  (#set! needs "ype["))
((generic_type (identifier) @_name (type_parameter (_) @value)) @form.typeof (#any-of? @_name "type" "Type")
  (#set! needs "ype["))
((subscript value: (_) @_name . subscript: (_) @parameters . subscript: (_) @returns) @form.signature
  (#match? @_name "(^|\\.)Callable$") (#set! needs "Callable"))
((generic_type (identifier) @_name (type_parameter . (type (_) @parameters) . (_) @returns)) @form.signature
  (#eq? @_name "Callable"))
(subscript value: (_) @value subscript: (slice)) @form.same
((subscript value: (_) @object) @form.index (#match? @object "(^|\\.)(Union|Optional)$") (#set! types))
(subscript value: (_) @object) @form.index
(generic_type (identifier) @object (type_parameter) @arguments) @form.index
(type (_) @value) @form.same
(parenthesized_expression (expression) @value) @form.same
(assignment right: (assignment right: (_) @value) @form.same)
(named_expression value: (_) @value) @form.same
((await (_) @value) @form.same (#set! via "__await__?"))
[(boolean_operator) (union_type)] @form.either
(binary_operator operator: "|") @form.either
(conditional_expression . (expression) @value (expression) @value .) @form.either
((binary_operator left: (string) @value) @form.same)
[(tuple) (expression_list) (pattern_list) (tuple_pattern) (list_pattern)] @form.tuple
(list_splat_pattern (_) @value) @form.rest
((list) @form.container (#set! name "list"))
((set) @form.container (#set! name "set"))
((dictionary . (pair key: (_) @value value: (_) @value) .) @form.container (#set! name "dict"))
((dictionary) @form.container (#set! name "dict"))
((list_comprehension body: (_) @value) @form.container (#set! name "list"))
((set_comprehension body: (_) @value) @form.container (#set! name "set"))
((generator_expression body: (_) @value) @form.container (#set! name "Iterator"))
((dictionary_comprehension body: (pair key: (_) @value value: (_) @value)) @form.container (#set! name "dict"))

; Types that stand among values, where they may be quoted

((call function: (_) @_name arguments: (argument_list . (_) @note.type))
  (#match? @_name "^((t|tp|typing\\w*)\\.)?_?(cast|ForwardRef)$") (#set! needs "typing"))
((call function: (_) @_name arguments: (argument_list . (comment) . (_) @note.type))
  (#match? @_name "^((t|tp|typing\\w*)\\.)?_?(cast|ForwardRef)$") (#set! needs "typing"))
((call function: (_) @_name arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @note.type)))
  (#eq? @_key "typ") (#match? @_name "(^|\\.)cast$") (#set! needs "typing"))
((call function: (_) @_name arguments: (argument_list (_) @_before . (_) @note.type))
  (#not-match? @_before "^#") (#match? @_name "(^|\\.)(assert_type|NewType|TypeAliasType|TypeVar)$") (#set! needs "typing"))
((call function: (_) @_name arguments: (argument_list (keyword_argument value: (_) @note.type)))
  (#match? @_name "(^|\\.)(NamedTuple|ParamSpec|TypeAliasType|TypedDict|TypeVar)$") (#set! needs "typing"))
((call function: (_) @_name arguments: (argument_list (_ (tuple (string) . (_) @note.type))))
  (#match? @_name "(^|\\.)NamedTuple$") (#set! needs "NamedTuple"))
((call function: (_) @_name arguments: (argument_list (dictionary (pair value: (_) @note.type))))
  (#match? @_name "(^|\\.)TypedDict$") (#set! needs "TypedDict"))
((class_definition superclasses: (argument_list (subscript value: (_) @_name subscript: (_) @note.type)))
  (#match? @_name "(^|\\.)_*[A-Z]\\w*[a-z]\\w*$") (#match? @note.type "[\"']"))
((subscript value: (_) @_name subscript: (_) @note.type)
  (#match? @_name "^(\\w+\\.)*(Callable|Type|List|Dict|DefaultDict|Deque|(Frozen)?Set|Tuple|(Mutable)?(Sequence|Mapping)|Collection|(Async)?(Iterable|Iterator|Generator)|Awaitable|Coroutine)$")
  (#match? @note.type "[\"']"))
((subscript value: (identifier) @_name subscript: (_) @note.type)
  (#any-of? @_name "list" "dict" "set" "frozenset" "tuple" "type") (#match? @note.type "[\"'](\\w+\\.)*_*[A-Z]"))

; Sites and notes

(primary_expression/identifier) @site.use
(generic_type (identifier) @site.use)
(augmented_assignment left: (identifier) @site.use)
(class_pattern (dotted_name . (identifier) @site.use))

((call function: (attribute) @_how arguments: (argument_list (_) @note.import_path .))
  (#eq? @_how "sys.path.insert") (#set! needs "sys.path"))
((call function: (attribute) @_how arguments: (argument_list (_) @note.import_path .))
  (#any-of? @_how "sys.path.append" "site.addsitedir") (#set! last) (#set! needs "sys"))
((keyword_argument name: (_) @_key value: (dictionary (pair key: (string) @name value: (_) @note.import_path)))
  (#eq? @_key "package_dir") (#set! needs "setuptools"))
(return_statement (_) @note.return)
(lambda body: (_) @note.return)
((yield "yield" . (_) @note.yield) (#set! name "Iterator") (#set! needs "yield"))
(assignment left: (attribute) @note.write)
(augmented_assignment left: (_) @note.write)
(case_pattern (dotted_name) @note.case)
(class_pattern (dotted_name . (identifier) @note.case .))
(decorator . (_) @value) @note.decorator
(comment) @note.comment
((_ (assignment) . (string) @note.comment) (#set! needs "\"\"\""))
(function_definition name: (_) @name body: (_ . (string (string_start) . (string_content) @note.doc)))
(class_definition name: (_) @name body: (_ . (string (string_start) . (string_content) @note.doc)))
(module . (string (string_start) . (string_content) @note.doc))
(module (comment) . (string (string_start) . (string_content) @note.doc))
((assignment left: (identifier) @note.listed right: [(list) (tuple)]? @value) (#eq? @note.listed "__all__")
  (#set! needs "__all__"))
((augmented_assignment left: (identifier) @note.listed) (#eq? @note.listed "__all__"))
((attribute object: (identifier) @note.listed) (#eq? @note.listed "__all__"))
((module (if_statement condition: (comparison_operator (string (string_content) @note.script))))
  (#eq? @note.script "__main__"))
(assignment left: [(attribute) (subscript)] @note.assigned right: (_) @value)
(parameters [(keyword_separator) (positional_separator)] @note.separator) @within
((dictionary_splat_pattern (identifier) @note.parameter) (#set! kind "keywords"))
((class_definition name: (_) @type body: (_ (assignment left: (identifier) @name
    right: (call function: (identifier) @_by arguments: (argument_list (identifier) @note.stored)))))
  (#eq? @_by "property") (#set! needs "= property("))
((assignment left: (identifier) @mark.property right: (call function: (identifier) @_by))
  (#eq? @_by "property") (#set! needs "= property("))
