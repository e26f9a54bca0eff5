[(frontmatter_js_block) @script (script_element (raw_text) @script)]
[(attribute_js_expr) @expression (html_interpolation (permissible_text) @expression)]
([(start_tag (tag_name) @component) (self_closing_tag (tag_name) @component)] (#match? @component "^[A-Z][\\w.]*$"))
