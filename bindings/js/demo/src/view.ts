// The renderer, the lights, the floor and the camera. Nothing here picks.

import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { RoomEnvironment } from "three/addons/environments/RoomEnvironment.js";

export interface Viewpoint {
  eye: THREE.Vector3;
  target: THREE.Vector3;
}

const FLIGHT_SECONDS = matchMedia("(prefers-reduced-motion)").matches ? 0 : 0.9;

export class View {
  readonly renderer: THREE.WebGLRenderer;
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(32, 1, 1, 90);
  readonly controls: OrbitControls;
  /** Runs before each frame is drawn, with the seconds since the last. */
  onFrame = (seconds: number): void => void seconds;
  #flight: { from: Viewpoint; to: Viewpoint; start: number } | undefined;
  #request = 0;
  #lastFrame = 0;

  constructor(canvas: HTMLCanvasElement) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.localClippingEnabled = this.renderer.shadowMap.enabled = true;
    this.renderer.toneMapping = THREE.NeutralToneMapping;
    const room = new THREE.PMREMGenerator(this.renderer).fromScene(new RoomEnvironment(), 0.04, 0.1, 100, { size: 32 });
    this.scene.environment = room.texture;
    this.scene.environmentIntensity = 0.4;
    this.scene.add(sun(), floor());
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.maxDistance = 60;
    this.controls.addEventListener("change", () => this.redraw());
    this.controls.addEventListener("start", () => (this.#flight = undefined));
    new ResizeObserver(() => this.#resize()).observe(canvas);
    this.#resize();
  }

  get viewpoint(): Viewpoint {
    return { eye: this.camera.position.clone(), target: this.controls.target.clone() };
  }

  set viewpoint({ eye, target }: Viewpoint) {
    this.#flight = undefined;
    this.camera.position.copy(eye);
    this.controls.target.copy(target);
    this.controls.update();
  }

  flyTo(to: Viewpoint): void {
    this.#flight = { from: this.viewpoint, to, start: performance.now() };
    this.redraw();
  }

  /** Frames are drawn only on request, so a still page costs nothing. */
  redraw(): void {
    if (this.#request === 0) this.#request = requestAnimationFrame(() => this.#draw());
  }

  /** Where a world point appears, in CSS pixels. */
  pixelOf(point: THREE.Vector3): THREE.Vector2 {
    const { x, y } = point.clone().project(this.camera);
    return new THREE.Vector2(0.5 + x / 2, 0.5 - y / 2).multiply(this.renderer.getSize(new THREE.Vector2()));
  }

  #draw(): void {
    const [now, flight] = [performance.now(), this.#flight];
    this.#request = 0;
    if (flight) {
      const share = THREE.MathUtils.smootherstep(now - flight.start, -1, 1000 * FLIGHT_SECONDS);
      const between = (key: keyof Viewpoint) => flight.from[key].clone().lerp(flight.to[key], share);
      this.viewpoint = { eye: between("eye"), target: between("target") };
      if (share < 1) this.#flight = flight;
      this.redraw();
    }
    this.onFrame(Math.min(now - this.#lastFrame, 100) / 1000);
    this.#lastFrame = now;
    this.renderer.render(this.scene, this.camera);
  }

  #resize(): void {
    const { clientWidth: width, clientHeight: height } = this.renderer.domElement;
    if (!width || !height) return;
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
    // An upright screen sees as far to the sides as a wide one.
    this.camera.zoom = Math.min(1, this.camera.aspect / 1.2);
    this.camera.updateProjectionMatrix();
    this.redraw();
  }
}

function sun(): THREE.DirectionalLight {
  const light = new THREE.DirectionalLight(0xfff2e0, 2.2);
  light.position.set(-5, 12, 7);
  light.castShadow = true;
  Object.assign(light.shadow.camera, { left: -9, right: 9, top: 9, bottom: -9, far: 30 });
  Object.assign(light.shadow, { radius: 3, normalBias: 0.03 }).mapSize.setScalar(2048);
  return light;
}

/** Shadows, and a grid that fades with distance. */
function floor(): THREE.Group {
  const shadows = new THREE.Mesh(
    new THREE.PlaneGeometry(40, 40),
    new THREE.ShadowMaterial({ opacity: 0.3, depthWrite: false }),
  );
  shadows.rotateX(-Math.PI / 2).receiveShadow = true;
  const ends: THREE.Vector3[] = [];
  for (let x = -10; x <= 10; x++) {
    for (let z = -10; z <= 10; z++)
      ends.push(
        ...[
          [x, z],
          [x + 1, z],
          [x, z],
          [x, z + 1],
        ].map(([x, z]) => new THREE.Vector3(x, 0, z)),
      );
  }
  const colors = ends.flatMap((end) => [0.5, 0.6, 1, 0.2 * (1 - THREE.MathUtils.smoothstep(end.length(), 2, 10))]);
  const geometry = new THREE.BufferGeometry()
    .setFromPoints(ends)
    .setAttribute("color", new THREE.Float32BufferAttribute(colors, 4));
  const grid = new THREE.LineSegments(
    geometry,
    new THREE.LineBasicMaterial({ vertexColors: true, transparent: true, depthWrite: false }),
  );
  return new THREE.Group().add(shadows, grid);
}
