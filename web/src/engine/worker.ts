import { load } from "relax-playground";
import { createService, type Reply, type Request } from "./service";

const reply = (message: Reply) => self.postMessage(message);
const fail = (error: unknown) => reply({ failure: String(error) });

load().then((relax) => {
  const service = createService(relax);
  self.onmessage = ({ data: { update, method, args } }: MessageEvent<Request>) => {
    try {
      service.update(update);
      reply({ result: (service.methods[method] as (...args: unknown[]) => unknown)(...args) });
    } catch (error) {
      fail(error);
    }
  };
  reply({ ready: true });
}, fail);
