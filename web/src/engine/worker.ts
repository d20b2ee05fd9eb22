import { load } from "relax-playground";
import { methodsOf, type Reply, type Request } from "./service";
import { Session } from "./session";

const reply = (message: Reply) => self.postMessage(message);
const fail = (error: unknown) => reply({ failure: String(error) });

load().then((relax) => {
  const session = new Session(relax);
  const methods = methodsOf(session, (progress) => reply({ progress }));
  self.onmessage = ({ data: { update, method, args } }: MessageEvent<Request>) => {
    try {
      session.update(update);
      reply({ result: (methods[method] as (...args: unknown[]) => unknown)(...args) });
    } catch (error) {
      fail(error);
    }
  };
  reply({ ready: true });
}, fail);
