{%- extends 'gradebook_base.tpl' -%}
{%- block table_header -%}
<tr><th>Assignment<th>Notebook<th>Submissions<th>To mark</tr>
{%- endblock -%}
{%- block table_body -%}
{% for row in worksheets %}
<tr><td>{{ row.assignment }}
<td><a href="/formgrader/gradebook/{{ row.assignment | urlencode }}/{{ row.notebook | urlencode }}">{{ row.notebook }}</a>
<td>{{ row.submissions }}
<td>{% if row.waiting %}<a href="/formgrader/submissions/{{ row.first_waiting }}/">{{ row.waiting }} waiting</a>{% else %}nothing{% endif %}
{% endfor %}
{%- endblock -%}
