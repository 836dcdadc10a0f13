export { waitFor } from "../stores/waitFor";
