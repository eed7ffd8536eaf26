// A ticket works once, so its button does too.
for (const form of document.querySelectorAll("form[target]")) {
  form.addEventListener("submit", () => {
    form.querySelector("[role=status]").textContent =
      "It is in a new window. To open it again, reload this page of the LMS.";
    setTimeout(() => (form.querySelector("button").disabled = true));
  });
}

document.querySelector("#reply")?.submit();

document.querySelector("#close")?.addEventListener("click", () => {
  (window.opener || window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});
