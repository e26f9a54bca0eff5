; RSpec and Minitest. A group is a class that inherits from the group around it.

((call method: (_) @_how block: (do_block "do" @body) @scope.class)
  (#match? @_how "^[fx]?(describe|context|feature|shared_examples(_for)?|shared_context)$") (#set! inherits))
((call method: (_) @_how arguments: (argument_list . [(constant) (scope_resolution)] @value) block: (do_block "do" @bind.variable))
  (#eq? @_how "describe") (#set! name "described_class") (#set! lexical) (#set! unlisted) (#set! needs "described_class"))

((call !receiver method: (_) @_how arguments: (argument_list . (string . (string_content) @name)) block: (_) @body) @scope.function
  (#any-of? @_how "it" "specify" "example" "scenario" "test" "should") (#set! unbound) (#set! transparent) (#set! instance))
((call !receiver method: (_) @_how arguments: (argument_list . (string . (string_content) @mark.test)) block: (_))
  (#any-of? @_how "it" "specify" "example" "scenario" "test" "should"))
((call !receiver method: (_) @_how arguments: (argument_list . [(simple_symbol) (string)] .) block: (_) @scope.block)
  (#any-of? @_how "it" "specify" "example" "scenario" "test" "should" "let" "let!" "subject"))
((call !receiver method: (_) @_how block: (_) @scope.function)
  (#any-of? @_how "it" "specify" "before" "after" "around" "setup" "teardown") (#set! transparent) (#set! instance))

((call !receiver method: (_) @_how arguments: (argument_list . (simple_symbol) @name) block: (_) @body) @scope.function
  (#any-of? @_how "let" "let!" "subject"))
((call !receiver method: (_) @name !arguments block: (_) @body) @scope.function (#eq? @name "subject"))
((call !receiver method: (_) @_how
    block: [(block (block_body (_) @note.return .)) (do_block (body_statement (_) @note.return .))])
  (#any-of? @_how "let" "let!" "subject"))
