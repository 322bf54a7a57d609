// A form that is sent with no connection ends on the browser's error page. On a private link's pages, the site is
// therefore asked first whether it is there. If it is not, the form stays as it was filled in, and says so.
import { request } from "../../core/requests.js";
import { html } from "../../core/dom.js";

const problem = html("p", { class: "notice problem", role: "alert" });

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented) return;
  event.preventDefault();
  // What is sent is what was on the page at the tap, whatever a live update does in the meantime.
  const action = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const fields = [...new FormData(form)].map(([name, value]) => html("input", { type: "hidden", name, value }));
  problem.remove();
  try {
    await request("/healthz");
  } catch (failure) {
    problem.textContent = `This was not sent. ${failure.message}`;
    form.append(problem);
    problem.scrollIntoView({ block: "center" });
    return;
  }
  document.body.appendChild(html("form", { method: "post", action, hidden: true }, fields)).submit();
});
