{%- extends 'base.tpl' -%}
{%- block title -%}Manual Grading{%- endblock -%}
{%- block sidebar -%}
<li class="active"><a href="/formgrader/gradebook">Assignments</a></li>
<li><a href="/">First unmarked answer</a></li>
{%- endblock -%}
