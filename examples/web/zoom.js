const FAULTS = {
  1: "It reorders sums. The barrier stops that.",
  2: "Its fma is not fused. Products are done in software.",
  4: "It flushes subnormals. That matters only to far smaller numbers than these.",
  8: "It does not round to nearest. Only exact=True cures that.",
  16: "It divides approximately. Quotients and roots are corrected.",
  32: "It fuses products into sums, in spite of the barrier. Only exact=True cures that.",
};
const UNFUSED = 2, FLUSHED = 4;

const canvases = [...document.querySelectorAll("canvas")];
const side = canvases[0].width, pictureBytes = 4 * side * side;
const view = { x: -0.77568377, y: 0.13646737, width: 6e-7 };
const say = (id, text) => { document.getElementById(id).textContent = text; };
const pair = (value) => [value, value - Math.fround(value)];

// Returns `compile(entryPoint, constants)`, which gives a function that runs it on the view.
function compiler(device) {
  const module = device.createShaderModule({ code: SHADER });
  const { UNIFORM, STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const uniform = device.createBuffer({ size: 32, usage: UNIFORM | COPY_DST });
  const output = device.createBuffer({ size: 2 * pictureBytes, usage: STORAGE | COPY_SRC });
  const readable = device.createBuffer({ size: output.size, usage: MAP_READ | COPY_DST });
  const entries = [uniform, output].map((buffer, binding) => ({ binding, resource: { buffer } }));

  return async (entryPoint, constants) => {
    const compute = { module, entryPoint, constants };
    const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute });
    const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
    return async (groups = 1) => {
      const words = new Float32Array([...pair(view.x), ...pair(view.y), view.width / side, 0, 0, 1]);
      new Uint32Array(words.buffer)[5] = side;
      device.queue.writeBuffer(uniform, 0, words);
      const encoder = device.createCommandEncoder(), pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.dispatchWorkgroups(groups, groups);
      pass.end();
      encoder.copyBufferToBuffer(output, 0, readable, 0, output.size);
      device.queue.submit([encoder.finish()]);
      await readable.mapAsync(GPUMapMode.READ);
      const bytes = new Uint8ClampedArray(readable.getMappedRange().slice(0));
      readable.unmap();
      return bytes;
    };
  };
}

// Shows what the GPU does wrong by itself and whether that is cured. Returns the options to use.
async function selfCheck(compile, name) {
  const faults = async (entryPoint, constants) => (await (await compile(entryPoint, constants))())[0];
  const own = await faults("check", { D32_FMA_IS_FUSED: 1, D32_DIVISION_IS_EXACT: 1 });
  const options = { D32_FMA_IS_FUSED: own & UNFUSED ? 0 : 1 };
  const reorders = (await faults("check_without_barrier", options)) & 1;
  const left = (await faults("check", options)) & ~FLUSHED;
  say("verdict", left ? `${name} fails the self-check (${left}): the picture on the right may be wrong.`
                      : `${name} passes the self-check: double32 has NumPy's bits here.`);
  for (const [bit, text] of Object.entries(FAULTS)) {
    if ((own | reorders) & bit) {
      document.getElementById("faults").appendChild(document.createElement("li")).textContent = text;
    }
  }
  return options;
}

function followTheMouse(redraw) {
  for (const canvas of canvases) {
    canvas.onwheel = (event) => {
      event.preventDefault();
      const width = Math.min(4, Math.max(1e-13, view.width * (event.deltaY > 0 ? 1.25 : 0.8)));
      view.x += (event.offsetX / canvas.clientWidth - 0.5) * (view.width - width);
      view.y -= (event.offsetY / canvas.clientHeight - 0.5) * (view.width - width);
      view.width = width;
      redraw();
    };
    canvas.onpointermove = (event) => {
      if (!event.buttons) return;
      view.x -= event.movementX / canvas.clientWidth * view.width;
      view.y += event.movementY / canvas.clientHeight * view.width;
      redraw();
    };
  }
}

async function main() {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error("This browser has no WebGPU, or has it switched off.");
  const compile = compiler(await adapter.requestDevice());
  const name = `${adapter.info.vendor} ${adapter.info.architecture}`.trim() || "It";
  const draw = await compile("draw", await selfCheck(compile, name));

  let busy = false, stale = false;
  async function redraw() {
    stale = true;
    while (stale && !busy) {
      [busy, stale] = [true, false];
      const shown = `Centre ${view.x}, ${view.y}; width ${view.width.toPrecision(2)}.`;
      const bytes = await draw(side / 8);
      canvases.forEach((canvas, i) => canvas.getContext("2d").putImageData(
        new ImageData(bytes.slice(i * pictureBytes, (i + 1) * pictureBytes), side), 0, 0));
      say("view", shown);
      busy = false;
    }
  }
  followTheMouse(redraw);
  await redraw();
}

main().catch((error) => say("verdict", error.message));
