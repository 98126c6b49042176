// The search box posts its text, since no address can hold a pasted log. This spares a short
// query the redirect, and gives a paste back the line breaks that a one-line box takes from it.
"use strict";

(() => {
  const LONGEST_ADDRESS = 3400;
  const box = document.getElementById("q");
  const squeezed = (text) => text.replace(/\s+/g, "");
  let pasted = "";

  box.addEventListener("paste", (event) => (pasted = event.clipboardData.getData("text")));

  box.form.addEventListener("submit", () => {
    const isShort = String(new URLSearchParams(new FormData(box.form))).length <= LONGEST_ADDRESS;
    box.form.method = isShort ? "get" : "post";
  });

  box.form.addEventListener("formdata", ({ formData }) => {
    if (pasted && squeezed(pasted) === squeezed(box.value)) formData.set("q", pasted);
  });
})();
