window.ripPage = { show: (html) => Idiomorph.morph(document.getElementById("app"), html, { morphStyle: "innerHTML" }) };
