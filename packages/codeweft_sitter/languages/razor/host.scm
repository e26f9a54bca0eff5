; Comments, escapes and e-mail addresses give nothing. A block ends at a brace in the first column.
((template) @text
  (#set! split "(?x) @\\*.{0,9999}?\\*@ | @@ | \\w@\
    | @(?P<statement>using[ ][\\w. =]+)(?=;?\\r?\\n)\
    | @inject[ ](?P<statement_field>[\\w.<>]+[ ]\\w+)\
    | @(?:code|functions)\\s*\\{(?P<script>[^\\n]*(?=\\}[ \\r]*(?:\\n|$))|.{0,99999}?(?=\\n\\}))\
    | @\\{(?P<expression_block>[^\\n]*(?=\\})|.{0,9999}?(?=\\n\\}))\
    | @(?:if|while|switch|foreach)[ ]?\\((?:var[ ]\\w+[ ]in[ ])?(?P<expression_test>[^\\n]*)\\)\
    | @on\\w+=\"(?P<expression_handler>[^\"@]+)\"\
    | @(?:page|model|inherits|implements|layout|namespace|section|attribute|rendermode|typeparam|bind\
      |addTagHelper|media|for|using|try|do|lock|ref|key|on\\w+(?==))\\b\
    | @(?:await[ ])?(?P<expression>(?:[A-Za-z_]\\w*|(?=\\())(?:\\??\\.[A-Za-z_]\\w*|\\((?:[^()]|\\((?:[^()]|\\([^()]*\\))*\\)){0,2000}\\))*)")
  (#set! expression "_={};|{}"))
