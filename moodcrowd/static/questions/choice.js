import { createSingleOption } from "../task/options.js";

export default function mount(root, context) {
  const options = createSingleOption(root, context);
  return {
    isInstant: context.alone,
    show: (item, value) => options.set([value]),
    value: () => options.get()[0],
    press: options.press,
  };
}
