"""The `/// name | argument` blocks, one module each.

To add a block, write a module with a `render_block` function, put its markup in a macro in `web/html/`, and add a row
to `registry.BLOCK_RENDERERS`. `lesson_parser.Directive` and `page_context.PageContext` document the arguments.

    def render_block(block: Directive, page: PageContext) -> str:   # Raise QuizgenError for invalid input.
        page.add_script("dice.js")                                  # From web/assets/, evaluated only on this page.
        return render_fragment("dice", "render_block", block.argument)

Every `web/assets/*.css` is included in the site's one style sheet; `base.css` has the shared colours, card, button and
field. A script is an ES module, which runs once however many pages a reader visits, so it finds its elements with
`initializeElements(selector, initialize)` from `./page.js`. Printing hides elements with the class `qg-controls`.
`script_bundle.py` lists the module syntax that is supported. Data that a script loads later is written by
`page.add_data` and read by `loadData` from `./data-loader.js`, which also works from `file://`.

`data-search-exclude` keeps an element out of search, but Material ends the exclusion at the first closing tag of the
same name, so put it on a tag that does not occur inside the element.
"""
