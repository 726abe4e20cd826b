from pyported.report.html import render_page


def test_values_are_escaped_in_a_template_from_any_folder(tmp_path):
    template = tmp_path / "page.html"
    template.write_text('{% extends "base.html" %}{% block body %}{{ text }}{% endblock %}')
    page = render_page(template, text="<script>")
    assert "&lt;script&gt;" in page
    assert "<script>" not in page
    assert "default-src 'none'" in page


def test_quoted_code_is_set_as_code_and_stays_escaped(tmp_path):
    template = tmp_path / "page.html"
    template.write_text("{{ text | with_code }}")
    assert render_page(template, text="`<b>` to `a`") == "<code>&lt;b&gt;</code> to <code>a</code>"
