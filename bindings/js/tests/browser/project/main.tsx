// A react-three-fiber app that writes its events into the page. At z = 0, a unit is 40 pixels and the origin is at (200, 200).

import { Canvas, type ThreeEvent } from "@react-three/fiber";
import { Raycaster } from "raypick/three";
import { createRoot } from "react-dom/client";
import { Plane, Vector3 } from "three";

function say(text: string): void {
  document.querySelector("output")!.append(`${text};`);
}

function handlers(name: string) {
  return {
    onPointerOver: () => say(`over ${name}`),
    onPointerOut: () => say(`out ${name}`),
    onClick: (event: ThreeEvent<MouseEvent>) => {
      event.stopPropagation();
      say(`click ${name} at ${event.point.toArray().map((value) => value.toFixed(1))}`);
    },
  };
}

createRoot(document.querySelector("#root")!).render(
  <Canvas
    onCreated={({ set, gl }) => set({ raycaster: Object.assign(new Raycaster(), { renderer: gl }) })}
    onPointerMissed={() => say("missed")}
    camera={{ fov: 90, position: [0, 0, 5] }}
    gl={{ localClippingEnabled: true }}
    frameloop="demand"
  >
    <mesh position-x={2} onAfterRender={() => (document.title = "drawn")} {...handlers("wall")}>
      <planeGeometry args={[2, 2]} />
      <meshBasicMaterial clippingPlanes={[new Plane(new Vector3(0, 1, 0), 0)]} />
    </mesh>
    <mesh position-z={1} visible={false} {...handlers("hidden")}>
      <planeGeometry args={[9, 9]} />
    </mesh>
    <group position-x={-2} {...handlers("proxy")}>
      <mesh>
        <planeGeometry args={[2, 2]} />
        <meshBasicMaterial visible={false} />
      </mesh>
    </group>
  </Canvas>,
);
