"""Assembles tagged PDFs from blocks that Typst renders once each.

Exam papers repeat nearly all their paragraphs, formulas and figures, and Typst would lay out every repetition and keep
it in memory. So each distinct block is compiled once, read back with its tags, and copied to the pages that use it.
A block that is a single structure element is compiled without tags, and pages share it as a form XObject.
"""
