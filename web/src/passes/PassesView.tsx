export default function PassesView() {
  return <p class="placeholder">This view is not built yet.</p>;
}
