{%- extends 'base.tpl' -%}
{%- block title -%}Manual Grading{%- endblock -%}
{%- block sidebar -%}
<li class="active"><a href="/formgrader/gradebook">Assignments</a></li>
<li><a href="/">First unmarked answer</a></li>
{%- endblock -%}
{%- block script -%}
<script>
// Formgrader's own switch takes time in the square of the class's size.
toggleAllNames = () => {
  const show = $("#toggle_names").text() === "Show All Names";
  $(".name-shown").css("display", show ? "inline" : "none");
  $(".name-hidden").css("display", show ? "none" : "inline");
  $("#toggle_names").text(show ? "Hide All Names" : "Show All Names");
};
</script>
{%- endblock -%}
