import { chromium } from "playwright-core";

export const launchChromium = () => chromium.launch({ executablePath: process.env.CHROMIUM });
