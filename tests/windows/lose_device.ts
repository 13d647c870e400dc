/** Preloaded: destroys the first device that is opened, at its fifth submit. */

const { requestDevice } = GPUAdapter.prototype;
GPUAdapter.prototype.requestDevice = async function (descriptor) {
  GPUAdapter.prototype.requestDevice = requestDevice;
  const device = await requestDevice.call(this, descriptor);
  const submit = device.queue.submit.bind(device.queue);
  let submits = 0;
  device.queue.submit = (buffers) => {
    submit(buffers);
    if (++submits === 5) device.destroy();
  };
  return device;
};
