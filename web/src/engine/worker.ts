import { load } from "relax-playground";
import { type Reply, type Request, serve } from "./service";
import { Session } from "./session";

const reply = (message: Reply) => self.postMessage(message);
const fail = (error: unknown) => reply({ failure: String(error) });

async function start(): Promise<void> {
  const answer = serve(new Session(await load()), (progress) => reply({ progress }));
  self.onmessage = ({ data }: MessageEvent<Request>) =>
    void answer(data)
      .then((result) => reply({ result }))
      .catch(fail);
  reply({ ready: true });
}

// WebKit runs this script again when a part that loads later imports from it.
if (!self.onmessage) start().catch(fail);
