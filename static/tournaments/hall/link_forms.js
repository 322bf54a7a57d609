// Checks the connection before submitting a form on a private link's page. With no connection, the form keeps its
// values and shows a message, where the browser would have shown its error page.

import { html } from "../../core/dom.js";
import { request } from "../../core/requests.js";

const problem = html("p", { class: "notice problem", role: "alert" });

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented) return;
  event.preventDefault();
  // The values are copied now, because a live update may replace the form during the check.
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
