// Shows HTML that the server has already escaped, and reports clicks on whatever has `data-cites`.
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".linked");
  if (root.shown === data) return;
  root.shown = data;
  root.innerHTML = data;
  root.onclick = (event) => {
    const number = event.target.closest("[data-cites]")?.dataset.cites;
    if (number && event.detail < 2) setTriggerValue("cited", Number(number));
  };
  if (root.querySelector(".to-the-end")) document.querySelector(".st-key-transcript")?.scrollTo(0, 0);
  root.querySelector(".focused")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
}
