import { createRequire as createRequireForBundle } from "node:module"; const require = createRequireForBundle(import.meta.url);
function a(t){process.stdout.write(`${JSON.stringify(t).replaceAll("##[","#\\u0023[")}
`)}function c(t){process.stderr.write(`${t}
`)}var i=()=>import("./terminal-UAZZFJ34.mjs");function f({json:t}){t||setTimeout(i,50).unref()}async function u(t,{json:r,sourceOf:o=async()=>{}}){if(r)return a(t);let{formatVerdict:e}=await i();process.stdout.write(`${await e(t,o)}
`)}async function*p(t){let r=0,o=()=>r++;for(let n of t)n.then(o,o);let e=Date.now(),s=setInterval(()=>c(`${r} of ${t.length} done after ${Math.round((Date.now()-e)/1e3)} s`),5e3).unref();try{for(let n of t)yield await n}finally{clearInterval(s)}}export{a,c as b,f as c,u as d,p as e};
