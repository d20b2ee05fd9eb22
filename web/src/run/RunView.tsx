export default function RunView() {
  return <p class="placeholder">This view is not built yet.</p>;
}
