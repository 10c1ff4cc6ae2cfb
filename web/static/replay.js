// Hands the page's episode to the report's viewer.
{
  const { town, episode, marks } = JSON.parse(document.getElementById("shown").textContent);
  const viewer = MiddlehamViewer.mount(document.getElementById("viewer"), town, episode, marks);
  viewer.show(0);
  viewer.focus();
}
