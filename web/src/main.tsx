import { render } from "preact";
import { App } from "./shell/App";
import { keepDrafts } from "./state/keeping";
import { followLinks } from "./state/links";
import { workOffline } from "./state/offline";
import { acceptDroppedFiles } from "./state/opening";

followLinks({ resumed: keepDrafts() });
acceptDroppedFiles();
workOffline();
render(<App />, document.getElementById("app") as HTMLElement);
