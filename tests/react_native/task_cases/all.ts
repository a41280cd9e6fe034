import { runChosen } from '../cases/check';
import './lifetimes';
import './pictures';
import './platforms';
import './text';

runChosen();
