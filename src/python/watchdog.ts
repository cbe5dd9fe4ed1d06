/** A thread that ends the server when Python ends, however busy the main thread is. Python never writes to stdin. */
import { Socket } from 'node:net';
import { exitNow } from './channel.js';

new Socket({ fd: 0, readable: true, writable: false }).on('error', exitNow).on('close', exitNow).resume();
