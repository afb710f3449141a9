import "./scanner.css";
import jsQR from "jsqr";
import { useEffect, useRef, useState } from "preact/hooks";
import { Banner } from "../ui/index.ts";

const LOOK_EVERY_MS = 200;

function readCode(video: HTMLVideoElement): string | undefined {
  const { videoWidth: width, videoHeight: height } = video;
  if (!width) return undefined;
  const canvas = new OffscreenCanvas(width, height).getContext("2d")!;
  canvas.drawImage(video, 0, 0);
  return jsQR(canvas.getImageData(0, 0, width, height).data, width, height)?.data;
}

/** Shows the camera until it sees a QR code. */
export function Scanner({ done }: { done(text: string): void }) {
  const video = useRef<HTMLVideoElement>(null);
  const [failed, setFailed] = useState(false);
  useEffect(() => {
    const element = video.current!;
    const camera = (async () => {
      const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment" } });
      element.srcObject = stream;
      return stream.getTracks();
    })().catch(() => void setFailed(true));
    const timer = setInterval(() => {
      const text = readCode(element);
      if (text) done(text);
    }, LOOK_EVERY_MS);
    return () => {
      clearInterval(timer);
      void camera.then((tracks) => tracks?.forEach((track) => track.stop()));
    };
  }, []);
  if (failed) {
    return (
      <Banner tone="warn" title="The camera is not available">
        Allow it in the system’s settings, or close this and use Paste.
      </Banner>
    );
  }
  return <video ref={video} class="scanner" aria-label="Camera" autoplay muted playsInline />;
}
