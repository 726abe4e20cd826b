decisionForm("../")(JSON.parse(document.getElementById("data").textContent));

// After a click in the class's table, Previous and Next follow that list, and Class leads back to it.
const list = remembered("sessionStorage", "../", "list").get();
const own = decodeURIComponent(location.pathname.split("/").pop());
const place = list?.links.findIndex((link) => decodeURIComponent(link) === `students/${own}`) ?? -1;
if (place >= 0) {
  document.getElementById("class").hash = list.view;
  for (const [id, step] of [["previous", -1], ["next", 1]]) {
    const link = document.getElementById(id);
    link.hidden = !list.links[place + step];
    if (!link.hidden) link.href = `../${list.links[place + step]}`;
  }
}
